"""Where vLLM's own capture would get a launch's states wrong, ours is used in its place."""

import inspect
from collections.abc import Callable
from typing import Any

from eagle_patch.patches.launch import Launch
from eagle_patch.patches.loading import before_target_weights
from eagle_patch.patching.patch import Patch
from eagle_patch.targets.anatomy import decoder_of, is_here, layers_of, runs_on_transformers
from eagle_patch.targets.families import DEEPSEEK, Family
from eagle_patch.targets.interface import equip
from eagle_patch.targets.streams import Reader, reader_of


def _take_over(
    is_wrong: Callable[[Any, Family, Launch], bool],
    needed_by: Callable[[Launch], bool],
    **record: Any,
) -> Patch:
    def prepare(model: Any, launch: Launch, vllm_config: Any) -> None:
        family = launch.family
        at_risk = needed_by(launch) and not runs_on_transformers(model)
        if family and at_risk and is_wrong(model, family, launch):
            equip(model, family)

    return Patch(hooks=(before_target_weights(prepare),), needed_by=needed_by, **record)


def _mishandles_edges(model: Any, family: Family, launch: Launch) -> bool:
    """Id 0 adds None to the embedding, or keeps a tensor that is overwritten. Id N is dropped."""
    decoder = decoder_of(model, family)
    if mixin := getattr(decoder, "_maybe_add_hidden_state", None):
        return 0 in launch.aux_ids and "clone" not in mixin.__code__.co_names
    takes_last = "self.end_layer in self.aux" in inspect.getsource(type(decoder).forward)
    return 0 in launch.aux_ids or not takes_last


EDGES = _take_over(
    _mishandles_edges,
    lambda launch: bool(launch.family and {0, launch.target.num_layers} & {*launch.aux_ids}),
    name="edge-states",
    gives="aux ids 0 and N",
)


def _readers(model: Any) -> list[Reader]:
    return [reader_of(layer, DEEPSEEK) for layer in layers_of(model, DEEPSEEK) if is_here(layer)]


FLOAT16 = _take_over(
    lambda model, *_: any(reader.scale != 1 for reader in _readers(model)),
    lambda launch: launch.captures(DEEPSEEK) and launch.dtype == "float16",
    name="deepseek-float16",
    gives="DeepSeek's states in float16, no longer divided by routed_scaling_factor",
)
UNREDUCED = _take_over(
    lambda model, *_: any(reader.unreduced for reader in _readers(model)),
    lambda launch: launch.captures(DEEPSEEK) and launch.tensor_parallel_size > 1,
    name="deepseek-v32-sum",
    gives="DeepSeek-V3.2's states summed over the tensor-parallel ranks",
)
