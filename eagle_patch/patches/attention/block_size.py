"""A dense head shares a latent-attention (MLA) target's pages, so it must take their size.

On Blackwell, vLLM gives the target CUTLASS, which needs 128 tokens a page, and the head
FlashInfer, which takes at most 64.
"""

import pkgutil
from contextlib import nullcontext, suppress
from typing import Any

from eagle_patch.core import Call, Harm, Install
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.attention.latent_target import CHOOSE_BACKEND
from eagle_patch.seams.loading import LOADING_HEAD
from eagle_patch.seams.planned import Scope
from eagle_patch.seams.views import Loader, VllmConfig
from eagle_patch.text import logger

#: vLLM's names for its backends, wherever a release keeps them.
_BACKEND_ENUMS = (
    "vllm.v1.attention.backends.registry:AttentionBackendEnum",
    "vllm.attention.backends.registry:AttentionBackendEnum",
    "vllm.platforms.interface:_Backend",
)
#: On 0.11.0 neither says so. From 0.24.0 FlashInfer offers more, but judges by the target's heads.
_KNOWN_SIZES = {"CutlassMLABackend": [128], "FlashInferBackend": [16, 32, 64]}


def _block_sizes(backend: type) -> list[Any]:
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


def _named(name: str) -> object:
    enum = next(x for x in _BACKEND_ENUMS if Install.find().code.has_module(x.partition(":")[0]))
    return pkgutil.resolve_name(enum)[name]


def _choose_by_block_size(plan: Plan, loader: Loader, config: VllmConfig) -> Scope:
    from vllm.platforms import current_platform

    layers = config.compilation_config.static_forward_context.values()
    targets = next((x.attn_backend for x in layers if hasattr(x, "attn_backend")), object)
    sizes = _block_sizes(targets)
    if not sizes or not all(isinstance(size, int) for size in sizes):
        return nullcontext()

    def choose(call: Call[object]) -> object:
        selected, *rest = call.args
        chosen = call.proceed()
        if selected is not None or _takes_one_of(chosen, sizes):
            return chosen
        # Away from Hopper, FlashAttention reads no quantised cache.
        is_quantised = config.cache_config.cache_dtype.startswith("fp8")
        for name in ("TRITON_ATTN",) if is_quantised else ("FLASH_ATTN", "TRITON_ATTN"):
            call.args = _named(name), *rest
            with suppress(ValueError):  # it cannot serve this layer
                if _takes_one_of(other := call.proceed(), sizes):
                    logger.info("The head uses %s, which takes its target's block size.", name)
                    return other
        return chosen

    return CHOOSE_BACKEND.wrapped(current_platform, choose)


PATCH = Patch(
    name="dense-draft-block-size",
    gives="a dense head on an attention backend that takes its MLA target's block size",
    without_it=Harm.CRASH,
    needed_by=lambda launch: launch.mixes_attention,
    hooks=(LOADING_HEAD.on(_choose_by_block_size), CHOOSE_BACKEND),
)
