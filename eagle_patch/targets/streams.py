"""Reads the residual stream off a layer's arguments and results.

These methods are traced into vLLM's compiled graph, so all that can be is settled beforehand.
"""

import inspect
from dataclasses import dataclass
from typing import Any

from eagle_patch.targets.families import Correction, Family


@dataclass(frozen=True)
class Reader:
    adds_residual: bool
    #: What the stream has been divided by.
    scale: float = 1.0
    #: Whether ``hidden_states`` is one rank's share of a sum, left for the next layer to finish.
    unreduced: bool = False
    #: Whether each tensor-parallel rank has only some of the tokens.
    sharded_input: bool = False
    sharded_output: bool = False

    def entering(self, args: Any, kwargs: Any) -> Any:
        """The stream that enters the first layer, which is the embedding."""
        embedding = floating_arguments(args, kwargs)[0]
        # This tensor becomes the residual, which a fused norm overwrites.
        return _gathered(embedding) if self.sharded_input else embedding.clone()

    def leaving(self, output: Any) -> Any:
        stream, residual, *_ = (*as_tuple(output), None)
        if self.unreduced:
            stream = _tensor_parallel().all_reduce(stream.clone())
        if not self.adds_residual or residual is None:
            stream = stream.clone()
        elif residual.dtype == stream.dtype:
            stream = stream + residual
        else:  # Gemma's norm keeps a float16 model's residual in float32
            stream = (stream + residual).to(stream.dtype)
        if self.scale != 1:
            # The true value may not fit, which is why it was scaled. Infinity would become NaN.
            stream = (stream * self.scale).clamp(-_FLOAT16_MAX, _FLOAT16_MAX)
        return _gathered(stream) if self.sharded_output else stream


_FLOAT16_MAX = 65504.0


def floating_arguments(args: Any, kwargs: Any) -> list[Any]:
    """The hidden states come first among them, whatever a layer calls them."""
    import torch

    given = (kwargs.get("hidden_states"), *args, *kwargs.values())
    return [x for x in given if isinstance(x, torch.Tensor) and x.is_floating_point()]


def as_tuple(output: Any) -> tuple[Any, ...]:
    return output if isinstance(output, tuple) else (output,)


def reader_of(layer: Any, family: Family) -> Reader:
    adds_residual = family.stream != "hidden_states"
    if not family.corrections:
        return Reader(adds_residual)

    # The layer differs by release and by platform, so its code says which of them it needs.
    names = _names_in_forward(layer)
    may_shard = Correction.TOKEN_SHARDS in family.corrections
    sharded_input = may_shard and "use_sequence_parallel" in names and layer.use_sequence_parallel
    sharded = sharded_input or (
        may_shard and "use_sequence_parallel_moe" in names and layer.use_sequence_parallel_moe
    )
    is_scaled = (
        Correction.FLOAT16_SCALE in family.corrections
        and "routed_scaling_factor" in names
        and "torch.float16" in (str(weight.dtype) for weight in layer.parameters())
        and type(getattr(layer, "self_attn", None)).__name__ != "DeepseekAttention"
    )
    defers_sum = (
        Correction.DEFERRED_SUM in family.corrections
        and "fused_allreduce_rms_norm" in names
        and not sharded
    )
    return Reader(
        adds_residual,
        scale=float(layer.routed_scaling_factor) if is_scaled else 1.0,
        unreduced=defers_sum and _tensor_parallel().world_size > 1,
        sharded_input=bool(sharded_input),
        sharded_output=bool(sharded),
    )


def _names_in_forward(layer: Any) -> set[str]:
    """With those of the base classes that it calls."""
    names: set[str] = set()
    for cls in type(layer).__mro__:
        if forward := vars(cls).get("forward"):
            own = inspect.unwrap(forward).__code__.co_names
            names.update(own)
            if "forward" not in own:
                break
    return names


def _gathered(shard: Any) -> Any:
    """All the tokens, followed by the padding that made the shards equal."""
    return _tensor_parallel().all_gather(shard, 0)


def _tensor_parallel() -> Any:
    from vllm.distributed import get_tp_group

    return get_tp_group()
