"""The tiny pairs that ``verify`` launches: shaped for real kernels, and safe from rounding.

Attention has the sizes of published models, which every backend accepts. Each token that a target
or a head picks leads by far more than bfloat16 rounds away.
"""

from typing import Any

from eagle_patch_reference.models import fitting
from eagle_patch_reference.models.blocks import BlockHead
from eagle_patch_reference.pairs import DEFAULT_IDS, SHORT_RUN, Pair, Target, Workshop

#: Two heads of 128.
_DENSE: dict[str, Any] = {
    "num_attention_heads": 2,
    "num_key_value_heads": 2,
    "intermediate_size": 256,
}
_EXPERTS = {"moe_intermediate_size": 128, "same_experts": True}
_SHAPES: dict[str, dict[str, Any]] = {
    "qwen2": {},
    "qwen2_moe": _EXPERTS | {"num_experts": 8, "shared_expert_intermediate_size": 128},
    "mixtral": {"intermediate_size": 128, "num_local_experts": 8, "same_experts": True},
    # The attention is DeepSeek-V2-Lite's.
    "deepseek_v3": _EXPERTS
    | {"num_attention_heads": 16, "num_key_value_heads": 16, "q_lora_rank": None}
    | {"kv_lora_rank": 512, "qk_nope_head_dim": 128, "qk_rope_head_dim": 64, "v_head_dim": 128}
    | {"initializer_range": 0.03},
}


def keyed(workshop: Workshop, family: str, ids: tuple[int, ...] = DEFAULT_IDS) -> Pair:
    config: dict[str, Any] = _DENSE | {"eagle_aux_hidden_state_layer_ids": list(ids)}
    return workshop.keyed(_target(workshop, family), ids, **config)


def specforge(workshop: Workshop) -> Pair:
    """Its ids are nested, count layer outputs, and are not the default."""
    nested = {"eagle_aux_hidden_state_layer_ids": [0, 2, 6], "use_aux_hidden_state": True}
    config: dict[str, Any] = _DENSE | {
        "architectures": ["LlamaForCausalLMEagle3"],
        "eagle_config": nested,
    }
    return workshop.keyed(_target(workshop, "qwen2"), (1, 3, 7), **config)


def attentive(workshop: Workshop, family: str, method: str = "eagle3") -> Pair:
    """Three draft tokens, from a head that needs its attention and is sometimes wrong."""
    target = _target(workshop, family)
    head = target.eagle3_head(**_DENSE) if method == "eagle3" else target.eagle1_head(_DENSE)
    states = target.trace.aux(DEFAULT_IDS) if method == "eagle3" else target.trace.final
    fitting.fit_decisively(head, target.trace, states, steps=3)
    return workshop.pair(target, head, states, steps=3)


def block(workshop: Workshop, family: str) -> Pair:
    target = _target(workshop, family)
    head = BlockHead("dflash", target.trace, length=3, head_dim=128, num_attention_heads=2)
    return workshop.block_pair(target, head.fit(lead=None))


def _target(workshop: Workshop, family: str) -> Target:
    shape = _DENSE | {"hidden_size": 256, "initializer_range": 0.05} | _SHAPES[family]
    return workshop.target(family, new_tokens=SHORT_RUN, decisive=True, **shape)
