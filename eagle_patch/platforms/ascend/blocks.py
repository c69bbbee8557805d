"""Their V1 proposer drafts a block as vLLM's does, with their builder and their kind of batch."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from eagle_patch.backends import draft_layers
from eagle_patch.core import Call, Overlay, resolve, swapped
from eagle_patch.launch import Plan
from eagle_patch.patches.blocks.drafting import draft_block
from eagle_patch.seams.drafting import builder_of
from eagle_patch.seams.planned import Scope

_ANY_BATCH = "vllm_ascend.attention.attention_v1:AscendAttentionState.ChunkedPrefill"
_FIND_LAYERS = "get_layers_from_vllm_config"


def _build(proposer: Any, layer: Any, describe: Callable[..., Any]) -> object:
    """Their builder has no buffers. This state is the one whose kernel takes any batch."""
    builder: Any = builder_of(proposer)
    return builder.build(0, describe(attn_state=resolve(_ANY_BATCH)))


def draft(plan: Plan, call: Call[Any]) -> object:
    builder = builder_of(call.instance)
    spec = builder.kv_cache_spec
    if isinstance(spec.block_size, list):  # 0.17 gives it the kernel's sizes, and uses the first
        spec = Overlay(spec, block_size=spec.block_size[0])
    with swapped(builder, "kv_cache_spec", spec):
        return draft_block(plan, call, _build)


def showing_one_layer(plan: Plan, proposer: Any) -> Scope:
    """Before 0.17 it insists on a head of one layer, though it drafts with any number."""
    if not plan.launch.method.is_ours or hasattr(proposer, "draft_attn_groups"):
        return nullcontext()
    module = sys.modules[type(proposer).__module__]
    find = getattr(module, _FIND_LAYERS)

    def without_the_rest(*args: Any) -> dict[str, object]:
        rest = draft_layers(proposer)[1:] if getattr(proposer, "model", None) else ()
        return {name: layer for name, layer in find(*args).items() if name not in rest}

    return swapped(module, _FIND_LAYERS, without_the_rest)
