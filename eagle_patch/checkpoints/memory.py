"""The memory that a head takes on one device, worked out from shapes and configs."""

import math
from dataclasses import dataclass

from eagle_patch.checkpoints.checkpoint import Decoder, Head


@dataclass(frozen=True)
class Memory:
    #: In the type that the target runs in. None for a head that is quantised, or was not read.
    weight_bytes: int | None
    #: What a token takes in the head's KV cache, over what it takes in the target's.
    kv_cache_share: float | None


def memory_of(head: Head, target: Decoder) -> Memory:
    """vLLM runs a model in 16 bits unless it is told otherwise, whatever its files hold."""
    shapes = {} if head.is_quantised else head.shapes or {}
    values = sum(math.prod(shape) for name, shape in shapes.items() if name not in ("d2t", "t2d"))
    theirs = _cached_values(target)
    return Memory(2 * values or None, _cached_values(head) / theirs if theirs else None)


def _cached_values(model: Decoder) -> int:
    config, layers = model.config, model.num_layers
    if isinstance(kinds := config.get("layer_types"), list) and len(kinds) == layers:
        layers = sum(not any(x in str(kind) for x in ("linear", "mamba", "conv")) for kind in kinds)
    elif type(interval := config.get("full_attention_interval")) is int and interval > 0:
        layers //= interval
    latent = config.get("kv_lora_rank"), config.get("qk_rope_head_dim")
    if model.is_latent:
        return layers * sum(size for size in latent if type(size) is int)
    return layers * 2 * model.kv_heads * model.head_size
