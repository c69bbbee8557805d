"""Gives vLLM's EAGLE-3 head for Llama the release's own latent attention (MLA)."""

import copy
import inspect
from typing import Any

from vllm.config import get_current_vllm_config
from vllm.model_executor.layers.linear import RowParallelLinear
from vllm.model_executor.models.deepseek_v2 import DeepseekV2MLAAttention

from eagle_patch.patches.heads.models.latent_weights import load_attention_apart
from eagle_patch.seams.loading import LOAD_TENSORS

_SIZES = ("qk_nope_head_dim", "qk_rope_head_dim", "v_head_dim", "q_lora_rank", "kv_lora_rank")
_SETTINGS = ("rope_theta", "rope_scaling", "max_position_embeddings")


class _Attention(DeepseekV2MLAAttention):
    """From 0.12.0 it has an argument that a Llama layer does not pass."""

    def forward(self, positions: Any, hidden_states: Any) -> Any:
        return super().forward(positions, hidden_states, *_FURTHER_ARGUMENTS)


_FURTHER_ARGUMENTS = (None,) * (
    len(inspect.signature(DeepseekV2MLAAttention.forward).parameters) - 3
)


def use_latent_attention(head: Any) -> None:
    engine = get_current_vllm_config()
    for number, layer in enumerate(head.model.layers):
        name = layer.self_attn.attn.layer_name
        del engine.compilation_config.static_forward_context[name]
        inputs = head.config.hidden_size * (1 if number else 2)
        layer.self_attn = _attention(engine, head.config, inputs, name.removesuffix(".attn"))
    LOAD_TENSORS.wrap(head, load_attention_apart)


def _attention(engine: Any, config: Any, inputs: int, prefix: str) -> Any:
    """Its output is as wide as its input, so the last projection is replaced."""
    config = copy.deepcopy(config)  # it edits the rotary settings
    given = {key: getattr(config, key, None) for key in (*_SIZES, *_SETTINGS)}
    given |= {"vllm_config": engine, "config": config, "cache_config": engine.cache_config}
    given |= {"hidden_size": inputs, "num_heads": config.num_attention_heads, "prefix": prefix}
    taken = inspect.signature(DeepseekV2MLAAttention).parameters
    attention = _Attention(**{key: value for key, value in given.items() if key in taken})
    wide = attention.o_proj
    narrow = RowParallelLinear(
        wide.input_size, config.hidden_size, bias=False, prefix=f"{prefix}.o_proj"
    )
    for holder in [x for x in attention.modules() if getattr(x, "o_proj", None) is wide]:
        holder.o_proj = narrow
    return attention
