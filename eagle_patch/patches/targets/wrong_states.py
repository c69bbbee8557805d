"""Where vLLM's own capture would get a launch's states wrong, ours is used in its place."""

from collections.abc import Callable

from eagle_patch.core import Harm, Part
from eagle_patch.core.signs import contains, tree_of
from eagle_patch.launch import Launch, Patch, Plan
from eagle_patch.seams.loading import TARGET_BUILT
from eagle_patch.seams.views import Module, VllmConfig
from eagle_patch.targets.families import Correction, Family
from eagle_patch.targets.interface import equip
from eagle_patch.targets.model_parts import decoder_of, is_here, layers_of, runs_on_transformers
from eagle_patch.targets.streams import Reader, reader_of


def _use_our_capture_if(is_wrong: Callable[[Module, Family, Launch], bool]) -> Part:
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


def _if_any_layer(is_wrong: Callable[[Reader], object]) -> Part:
    def has_one(model: Module, family: Family, launch: Launch) -> bool:
        return any(is_wrong(reader_of(x, family)) for x in layers_of(model, family) if is_here(x))

    return _use_our_capture_if(has_one)


EDGES = Patch(
    name="edge-states",
    gives="aux ids 0 and N",
    without_it=Harm.CRASH,
    needed_by=lambda launch: bool(
        launch.family and {0, launch.target.num_layers} & {*launch.aux_ids}
    ),
    hooks=(_use_our_capture_if(_mishandles_edges),),
    upstream="vLLM has fixed id N for some models, and no one change covers both ids.",
)
FLOAT16 = Patch(
    name="deepseek-float16",
    gives="DeepSeek's states in float16, no longer divided by routed_scaling_factor",
    without_it=Harm.FEWER_DRAFTS,
    needed_by=lambda x: x.captures_with(Correction.FLOAT16_SCALE) and x.dtype == "float16",
    hooks=(_if_any_layer(lambda reader: reader.scale != 1),),
)
UNREDUCED = Patch(
    name="deepseek-v32-sum",
    gives="DeepSeek-V3.2's states summed over the tensor-parallel ranks",
    without_it=Harm.FEWER_DRAFTS,
    needed_by=lambda x: x.captures_with(Correction.DEFERRED_SUM) and x.tensor_parallel_size > 1,
    hooks=(_if_any_layer(lambda reader: reader.unreduced),),
)
PATCHES = EDGES, FLOAT16, UNREDUCED
