"""Loads the tensors of a head's latent attention."""

from typing import Any

from vllm.model_executor.model_loader.weight_utils import default_weight_loader

from eagle_patch.checkpoints.checkpoint import canonical_name
from eagle_patch.core import Call

#: Where there is a ``q_lora_rank``, vLLM keeps these in one layer, in this order.
_FUSED, _PARTS = "fused_qkv_a_proj", ("q_a_proj", "kv_a_proj_with_mqa")


def load_attention_apart(call: Call[Any]) -> object:
    """In place of the head's own loader, which takes the projections for parts of fused ones."""
    parameters = {canonical_name(name): x for name, x in call.instance.named_parameters()}
    others = []
    for written, tensor in call["weights"]:
        name, shard = canonical_name(written), []
        if ".self_attn." not in name:
            others.append((written, tensor))
            continue
        if name not in parameters and (part := name.split(".")[-2]) in _PARTS:
            name, shard = name.replace(part, _FUSED), [_PARTS.index(part)]
        load = getattr(parameters[name], "weight_loader", default_weight_loader)
        load(parameters[name], tensor, *shard)
    call["weights"] = others
    return call.proceed()
