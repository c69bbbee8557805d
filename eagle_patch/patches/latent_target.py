"""A dense draft beside a latent-attention (MLA) target is in several places taken for latent."""

import re
from typing import Any

import wrapt

from eagle_patch.backends import draft_layers, is_latent
from eagle_patch.patches import manifest
from eagle_patch.patches.launch import Launch
from eagle_patch.patches.loading import LOAD_MODEL
from eagle_patch.patches.v1_proposer import RUNNER
from eagle_patch.patching.hooks import Wrap, argument, mentions
from eagle_patch.patching.install import Install
from eagle_patch.patching.patch import Patch

LOADING = ("vllm_config", "model_config")


def _is_mixed(vllm_config: Any) -> bool:
    launch = manifest.launch_of(vllm_config)
    return launch is not None and launch.mixes_attention


def loads_dense_draft(wrapped: Any, args: Any, kwargs: Any) -> Any:
    """The engine's config if this call of the loader is for such a draft, else None."""
    vllm_config, model_config = (argument(name, wrapped, args, kwargs) for name in LOADING)
    is_draft = (
        _is_mixed(vllm_config) and model_config is vllm_config.speculative_config.draft_model_config
    )
    return vllm_config if is_draft else None


def _get_kv_cache_spec(wrapped: Any, runner: Any, args: Any, kwargs: Any) -> Any:
    from vllm.v1.kv_cache_interface import FullAttentionSpec

    specs = wrapped(*args, **kwargs)
    if _is_mixed(runner.vllm_config):
        for layer in draft_layers(runner):
            if not is_latent(runner, layer):
                old = specs[layer]
                is_packed = runner.cache_config.cache_dtype.endswith("_mla")
                dtype = runner.dtype if is_packed else old.dtype
                specs[layer] = FullAttentionSpec(
                    old.block_size, old.num_kv_heads, old.head_size, dtype
                )
    return specs


def _agree_on_threshold(wrapped: Any, runner: Any, args: Any, kwargs: Any) -> Any:
    if not _is_mixed(runner.vllm_config):
        return wrapped(*args, **kwargs)
    # A batch ordered for the lowest threshold suits every builder, which is what 0.11.1 relies on.
    builders = [group.get_metadata_builder() for groups in runner.attn_groups for group in groups]
    thresholds = [builder.reorder_batch_threshold for builder in builders]
    runner.reorder_batch_threshold = min(filter(None, thresholds), default=None)
    return None


OWN_CACHE = Patch(
    name="dense-draft-cache",
    gives="a dense draft with its own cache spec and page size beside an MLA target",
    hooks=(
        Wrap(f"{RUNNER}.get_kv_cache_spec", _get_kv_cache_spec),
        Wrap(f"{RUNNER}.calculate_reorder_batch_threshold", _agree_on_threshold),
    ),
    needed_by=lambda launch: launch.mixes_attention,
    since="0.11.0",
    until="0.11.1",
    has_gap=lambda: mentions(f"{RUNNER}.get_kv_cache_spec", "MLAAttentionSpec("),
)


def _cache_whole_sequence(wrapped: Any, loader: Any, args: Any, kwargs: Any) -> Any:
    model = wrapped(*args, **kwargs)
    if loads_dense_draft(wrapped, args, kwargs):
        for layer in model.modules():
            if hasattr(layer, "impl"):
                # This decides only what is cached. The kernel was given the window already.
                layer.sliding_window = None
    return model


def _has_window(launch: Launch) -> bool:
    return launch.mixes_attention and bool(launch.draft.config.get("sliding_window"))


def _asserts_on_window() -> bool:
    places = (
        "v1.worker.gpu_model_runner",
        "attention.layer",
        "model_executor.layers.attention.attention",
    )
    source = "".join(Install.find().source(f"vllm.{place}") for place in places)
    return bool(re.search(r"assert not (vllm_config\.model_config\.)?use_mla", source))


SLIDING_WINDOW = Patch(
    name="dense-draft-window",
    gives="a sliding-window draft beside an MLA target",
    hooks=(Wrap(LOAD_MODEL, _cache_whole_sequence, parameters=LOADING),),
    needed_by=_has_window,
    since="0.11.0",
    until="0.26.0",
    has_gap=_asserts_on_window,
)


def _ignore_forced_mla(wrapped: Any, platform: Any, args: Any, kwargs: Any) -> Any:
    selected, *rest = args
    return wrapped(None if "MLA" in getattr(selected, "name", "") else selected, *rest, **kwargs)


def _load_with_own_settings(wrapped: Any, loader: Any, args: Any, kwargs: Any) -> Any:
    if not (vllm_config := loads_dense_draft(wrapped, args, kwargs)):
        return wrapped(*args, **kwargs)
    from vllm.platforms import current_platform

    cache = vllm_config.cache_config
    dtype = cache.cache_dtype
    # Plain fp8 suits a dense layer too, and is left.
    cache.cache_dtype = "auto" if dtype.endswith("_mla") else dtype
    try:
        with wrapt.scoped_function_wrapper(
            current_platform, "get_attn_backend_cls", _ignore_forced_mla
        ):
            return wrapped(*args, **kwargs)
    finally:
        cache.cache_dtype = dtype


OWN_SETTINGS = Patch(
    name="dense-draft-settings",
    gives="a dense draft that does not inherit a forced MLA backend or an MLA-only KV cache dtype",
    hooks=(Wrap(LOAD_MODEL, _load_with_own_settings, parameters=LOADING),),
    needed_by=lambda launch: launch.mixes_attention,
    upstream="https://github.com/vllm-project/vllm/pull/39930",
)
