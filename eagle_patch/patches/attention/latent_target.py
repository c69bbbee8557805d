"""A dense head beside a latent-attention (MLA) target is in several places taken for latent."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from eagle_patch.backends import draft_layers, is_latent
from eagle_patch.core import Call, Contains, Defines, Gap, Harm, OnInstance, Shape, Sign, swapped
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.upstream import pull
from eagle_patch.seams.loading import HEAD_LOADED, LOADING_HEAD
from eagle_patch.seams.planned import around
from eagle_patch.seams.runners import V1_RUNNER
from eagle_patch.seams.views import Loader, Module, Runner, VllmConfig

#: From the release that has this, layers of several shapes can share one cache group.
GROUPS_BY_SHAPE = Defines("vllm.v1.kv_cache_interface:MLAAttentionSpec")
CHOOSE_BACKEND = OnInstance("vllm.platforms.interface:Platform.get_attn_backend_cls")
_SPECS = f"{V1_RUNNER}.get_kv_cache_spec"


def give_dense_specs(plan: Plan, call: Call[Runner]) -> object:
    from vllm.v1.kv_cache_interface import FullAttentionSpec

    runner, specs = call.instance, call.proceed()
    # Only the last pipeline stage has a head.
    for layer in draft_layers(runner) if getattr(runner, "drafter", None) else ():
        if not is_latent(runner, layer):
            old = specs[layer]
            dtype = runner.dtype if runner.cache_config.cache_dtype.endswith("_mla") else old.dtype
            specs[layer] = FullAttentionSpec(old.block_size, old.num_kv_heads, old.head_size, dtype)
    return specs


def _take_lowest_threshold(plan: Plan, call: Call[Runner]) -> None:
    """A batch ordered for the lowest suits every builder, which is what 0.11.1 relies on."""
    runner = call.instance
    builders = [group.get_metadata_builder() for groups in runner.attn_groups for group in groups]
    thresholds = [builder.reorder_batch_threshold for builder in builders]
    runner.reorder_batch_threshold = min(filter(None, thresholds), default=None)


OWN_CACHE = Patch(
    name="dense-draft-cache",
    gives="a dense head with its own cache spec and page size beside an MLA target",
    without_it=Harm.WRONG_ANSWERS,
    needed_by=lambda launch: launch.mixes_attention,
    gap=Gap(
        ">=0.11.0,<0.11.1",
        Shape(GROUPS_BY_SHAPE) & Contains(_SPECS, "MLAAttentionSpec"),
        fix=Contains(_SPECS, "attn_module.get_kv_cache_spec"),
    ),
    hooks=(
        around(_SPECS, give_dense_specs),
        around(f"{V1_RUNNER}.calculate_reorder_batch_threshold", _take_lowest_threshold),
    ),
    is_feature=True,
    upstream=pull(26587),
)


def _cache_whole_sequence(plan: Plan, head: Module) -> None:
    for layer in head.modules():
        if hasattr(layer, "impl"):
            # This decides only what is cached. The kernel was given the window already.
            layer.sliding_window = None


def _in_the_layer(snippet: str) -> Sign:
    old, new = "vllm.attention.layer", "vllm.model_executor.layers.attention.attention"
    return Contains(f"{old}:Attention", snippet) | Contains(f"{new}:Attention", snippet)


SLIDING_WINDOW = Patch(
    name="dense-draft-window",
    gives="a sliding-window head beside an MLA target",
    without_it=Harm.CRASH,
    needed_by=lambda x: x.mixes_attention and bool(x.head.config.get("sliding_window")),
    gap=Gap(
        ">=0.11.0,<0.26.0",
        Shape(GROUPS_BY_SHAPE)
        & (
            Contains(_SPECS, "assert not use_mla, ...")
            | _in_the_layer("assert not vllm_config.model_config.use_mla, ...")
        ),
        fix=_in_the_layer("assert not self.attn_backend.is_mla(), ..."),
    ),
    hooks=(HEAD_LOADED.on(_cache_whole_sequence),),
    upstream=pull(48520),
)


def ignoring_forced_mla() -> AbstractContextManager[object]:
    from vllm.platforms import current_platform

    def choose(call: Call[object]) -> object:
        selected, *rest = call.args
        call.args = None if "MLA" in getattr(selected, "name", "") else selected, *rest
        return call.proceed()

    return CHOOSE_BACKEND.wrapped(current_platform, choose)


@contextmanager
def _use_dense_settings(plan: Plan, loader: Loader, config: VllmConfig) -> Iterator[None]:
    dtype = config.cache_config.cache_dtype
    with (
        # Plain fp8 suits a dense layer too, and is left.
        swapped(config.cache_config, "cache_dtype", "auto" if dtype.endswith("_mla") else dtype),
        ignoring_forced_mla(),
    ):
        yield


OWN_SETTINGS = Patch(
    name="dense-draft-settings",
    gives="a dense head that does not inherit a forced MLA backend or an MLA-only KV cache dtype",
    without_it=Harm.CRASH,
    needed_by=lambda launch: launch.mixes_attention,
    hooks=(LOADING_HEAD.on(_use_dense_settings), CHOOSE_BACKEND),
    upstream=pull(39930),
)
