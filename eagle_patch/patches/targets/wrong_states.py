"""Where vLLM's own capture would get a launch's states wrong, ours is used in its place."""

from collections.abc import Callable

from eagle_patch.launch.facts import Launch
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.upstream import UNREPORTED
from eagle_patch.patching.hooks import Hook
from eagle_patch.patching.probes import contains, tree_of
from eagle_patch.seams.loading import TARGET_BUILT
from eagle_patch.seams.views import Module, VllmConfig
from eagle_patch.targets.families import Correction, Family
from eagle_patch.targets.interface import equip
from eagle_patch.targets.model_parts import decoder_of, is_here, layers_of, runs_on_transformers
from eagle_patch.targets.streams import Reader, reader_of


def _use_our_capture_if(is_wrong: Callable[[Module, Family, Launch], bool]) -> Hook:
    def step(plan: Plan, model: Module, config: VllmConfig) -> None:
        family = plan.launch.family
        if family and not runs_on_transformers(model) and is_wrong(model, family, plan.launch):
            equip(model, family)

    return TARGET_BUILT.on(step)


def _mishandles_edges(model: Module, family: Family, launch: Launch) -> bool:
    """Id 0 adds None to the embedding, or keeps a tensor that is overwritten. Id N is dropped."""
    decoder = decoder_of(model, family)
    if mixin := getattr(decoder, "_maybe_add_hidden_state", None):
        return 0 in launch.aux_ids and "clone" not in mixin.__code__.co_names
    forward = tree_of(type(decoder).forward)
    takes_last = forward and contains(forward, "self.end_layer in self.aux_hidden_state_layers")
    return 0 in launch.aux_ids or not takes_last


def _readers(model: Module, family: Family) -> list[Reader]:
    return [reader_of(layer, family) for layer in layers_of(model, family) if is_here(layer)]


EDGES = Patch(
    name="edge-states",
    gives="aux ids 0 and N",
    hooks=(_use_our_capture_if(_mishandles_edges),),
    needed_by=lambda launch: bool(
        launch.family and {0, launch.target.num_layers} & {*launch.aux_ids}
    ),
    upstream="vLLM has fixed id N for some models, and no one change covers both ids.",
)
FLOAT16 = Patch(
    name="deepseek-float16",
    gives="DeepSeek's states in float16, no longer divided by routed_scaling_factor",
    hooks=(
        _use_our_capture_if(
            lambda model, family, _: any(x.scale != 1 for x in _readers(model, family))
        ),
    ),
    needed_by=lambda x: x.captures_with(Correction.FLOAT16_SCALE) and x.dtype == "float16",
    upstream=UNREPORTED,
)
UNREDUCED = Patch(
    name="deepseek-v32-sum",
    gives="DeepSeek-V3.2's states summed over the tensor-parallel ranks",
    hooks=(
        _use_our_capture_if(
            lambda model, family, _: any(x.unreduced for x in _readers(model, family))
        ),
    ),
    needed_by=lambda x: x.captures_with(Correction.DEFERRED_SUM) and x.tensor_parallel_size > 1,
    upstream=UNREPORTED,
)
