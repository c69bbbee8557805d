"""A dense draft shares a latent-attention (MLA) target's pages, so it must take their size.

On Blackwell, vLLM gives the target CUTLASS, which needs 128 tokens a page, and the draft
FlashInfer, which takes at most 64.
"""

import logging
import pkgutil
from contextlib import suppress
from typing import Any

import wrapt

from eagle_patch.patches.latent_target import LOADING, loads_dense_draft
from eagle_patch.patches.loading import LOAD_MODEL
from eagle_patch.patching.hooks import Wrap
from eagle_patch.patching.install import Install
from eagle_patch.patching.patch import Patch

logger = logging.getLogger("vllm.eagle_patch")

#: vLLM's names for its backends, wherever a release keeps them.
_BACKEND_ENUMS = (
    "vllm.v1.attention.backends.registry:AttentionBackendEnum",
    "vllm.attention.backends.registry:AttentionBackendEnum",
    "vllm.platforms.interface:_Backend",
)
#: On 0.11.0 neither says so. From 0.24.0 FlashInfer offers more, but judges by the target's heads.
_KNOWN_SIZES = {"CutlassMLABackend": [128], "FlashInferBackend": [16, 32, 64]}


def _block_sizes(backend: Any) -> list[Any]:
    """Numbers, and ``MultipleOf`` objects. It is empty if the backend does not say."""
    if backend.__name__ in _KNOWN_SIZES:
        return _KNOWN_SIZES[backend.__name__]
    getter = getattr(backend, "get_supported_kernel_block_sizes", None)
    return list(getter() if getter else getattr(backend, "supported_kernel_block_sizes", ()))


def _takes_one_of(path: str, sizes: list[int]) -> bool:
    own = _block_sizes(pkgutil.resolve_name(path))
    return not own or any(
        size == taken if isinstance(taken, int) else size % taken.base == 0
        for size in sizes
        for taken in own
    )


def _named(name: str) -> Any:
    enum = next(x for x in _BACKEND_ENUMS if Install.find().has_module(x.partition(":")[0]))
    return pkgutil.resolve_name(enum)[name]


def _load_model(wrapped: Any, loader: Any, args: Any, kwargs: Any) -> Any:
    if not (vllm_config := loads_dense_draft(wrapped, args, kwargs)):
        return wrapped(*args, **kwargs)
    from vllm.platforms import current_platform

    layers = vllm_config.compilation_config.static_forward_context.values()
    sizes = _block_sizes(next(x.attn_backend for x in layers if hasattr(x, "attn_backend")))
    if not sizes or not all(isinstance(size, int) for size in sizes):
        return wrapped(*args, **kwargs)

    def choose(platforms_choice: Any, platform: Any, args: Any, kwargs: Any) -> Any:
        selected, *rest = args
        chosen = platforms_choice(*args, **kwargs)
        if selected is not None or _takes_one_of(chosen, sizes):
            return chosen
        # Away from Hopper, FlashAttention reads no quantised cache.
        is_quantised = vllm_config.cache_config.cache_dtype.startswith("fp8")
        for name in ("TRITON_ATTN",) if is_quantised else ("FLASH_ATTN", "TRITON_ATTN"):
            with suppress(ValueError):  # it cannot serve this layer
                if _takes_one_of(other := platforms_choice(_named(name), *rest, **kwargs), sizes):
                    logger.info("The draft uses %s, which takes its target's block size.", name)
                    return other
        return chosen

    with wrapt.scoped_function_wrapper(current_platform, "get_attn_backend_cls", choose):
        return wrapped(*args, **kwargs)


PATCH = Patch(
    name="dense-draft-block-size",
    gives="a dense draft on an attention backend that takes its MLA target's block size",
    hooks=(Wrap(LOAD_MODEL, _load_model, parameters=LOADING),),
    needed_by=lambda launch: launch.mixes_attention,
)
