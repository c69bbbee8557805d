"""The config of the head that is trained: a new one, or that of the head which it starts from."""

import math
from typing import Any

from eagle_patch.checkpoints.aux_layers import AuxLayers
from eagle_patch.checkpoints.checkpoint import Decoder, Head
from eagle_patch.checkpoints.readings import Readings
from eagle_patch.checkpoints.rotary import Rotary
from eagle_patch.checkpoints.settings import eagle3_settings

_IDS = "eagle_aux_hidden_state_layer_ids"
#: speculators keeps these beside the layer's config.
_OF_THE_HEAD = (
    *(_IDS, "draft_vocab_size", "target_hidden_size"),
    *("norm_before_fc", "fc_norm", "norm_output", "norm_before_residual"),
)
_OF_LATENT = ("kv_lora_rank", "q_lora_rank", "qk_nope_head_dim", "qk_rope_head_dim", "v_head_dim")
#: Every attention kernel takes these.
_HEAD_SIZES = (32, 64, 128, 256)
#: The MLP's width, as a multiple of the hidden size.
_MLP = 2


def aux_count(head: Head) -> int:
    return len(head.config[_IDS])


def new(target: Decoder, aux: AuxLayers, max_model_len: int) -> Head:
    """One Llama layer. With the target's attention heads, it suits the same ranks and pages."""
    heads = math.gcd(target.heads, target.hidden_size, 64 if target.is_latent else 0)
    has_usual_size = target.head_size in _HEAD_SIZES and not target.is_latent
    config = {
        "model_type": "llama",
        "num_hidden_layers": 1,
        "hidden_size": target.hidden_size,
        "intermediate_size": _MLP * target.hidden_size,
        "num_attention_heads": heads,
        "num_key_value_heads": math.gcd(heads, 8 if target.is_latent else target.kv_heads),
        "head_dim": target.head_size if has_usual_size else 64,
        "max_position_embeddings": target.config.get("max_position_embeddings") or max_model_len,
        "norm_before_residual": False,
    }
    return _completed(config, target, aux, Rotary(Rotary.read(target.config).base))


def adapted(target: Decoder, head: Head, aux: AuxLayers, readings: Readings) -> Head:
    """It says what a launch makes of ``head``, in a way that leaves no doubt."""
    kept = ("intermediate_size", "max_position_embeddings", "rms_norm_eps")
    config = {key: head.config[key] for key in kept if head.config.get(key)} | {
        "model_type": "qwen3" if head.has_qk_norms else "llama",
        "num_hidden_layers": head.num_layers,
        "hidden_size": head.hidden_size,
        "num_attention_heads": head.heads,
        "num_key_value_heads": head.kv_heads,
    }
    if head.is_latent:
        config |= {key: head.config.get(key) for key in _OF_LATENT} | {"model_type": "deepseek_v3"}
    else:
        config["head_dim"] = head.head_size
    if any(head.windows):
        config |= {"sliding_window": head.config["sliding_window"], "use_sliding_window": True}
        config["layer_types"] = head.config["layer_types"][: head.num_layers]
    config |= eagle3_settings(target, head, aux, readings)
    if not aux.ids:
        config["eagle_config"] = {"use_aux_hidden_state": False}
    return _completed(config, target, aux, readings.rotary)


def _completed(config: dict[str, Any], target: Decoder, aux: AuxLayers, rotary: Rotary) -> Head:
    rotary.write(config)
    defaults = {"hidden_act": "silu", "rms_norm_eps": 1e-6, "max_position_embeddings": 2048}
    targets = {"vocab_size": target.vocab_size, "target_hidden_size": target.hidden_size}
    return Head(
        "", defaults | config | targets | {_IDS: list(aux.ids), "tie_word_embeddings": False}
    )


def as_saved(head: Head, outputs: int, target: Decoder, draft_tokens: int) -> dict[str, Any]:
    """In speculators' layout, or else in vLLM's own for the two kinds that speculators lacks."""
    config = {**head.config, "draft_vocab_size": outputs}
    if head.is_latent or not aux_count(head):
        name = "DeepseekV2" if head.is_latent else head.model_type.title()
        return config | {"architectures": [f"Eagle3{name}ForCausalLM"]}
    proposal = {"proposal_type": "greedy", "speculative_tokens": draft_tokens}
    return {key: config.pop(key) for key in _OF_THE_HEAD if key in config} | {
        "architectures": ["Eagle3DraftModel"],
        "speculators_model_type": "eagle3",
        "speculators_config": {
            "algorithm": "eagle3",
            "default_proposal_method": "greedy",
            "proposal_methods": [proposal],
            "verifier": {"name_or_path": target.location, "architectures": target.architectures},
        },
        "transformer_layer_config": config,
    }
