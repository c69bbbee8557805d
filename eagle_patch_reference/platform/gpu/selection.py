"""Lets vLLM's CUDA platform choose the block size, and each layer's attention backend."""

import functools
import importlib
import inspect
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any
from unittest import mock

import torch
from vllm.platforms import current_platform

from eagle_patch_reference.platform import attention, upstream
from eagle_patch_reference.platform.gpu import cache_kernels, flash_attention, flashinfer
from eagle_patch_reference.platform.inert_device import WithoutCuda

logger = logging.getLogger("vllm.eagle_patch")

#: The backends that run whole. Triton's kernels are interpreted, and the others have stand-ins.
_RUNNABLE = (
    "FlashAttentionBackend",
    "FlashInferBackend",
    "TritonAttentionBackend",
    "FlashAttnMLABackend",
    "TritonMLABackend",
)
_FLASH_MLA = ("vllm.attention.ops.flashmla", "vllm.v1.attention.ops.flashmla")


@functools.cache
def cuda_platform(capability: int) -> Any:
    """The first call puts the stand-ins in place."""
    torch.cuda.get_device_capability = lambda device=None: (capability, 0)
    for name in ("vllm._C", "vllm._C_stable_libtorch"):
        sys.modules.setdefault(name, ModuleType(name))
    cache_kernels.install()
    flash_attention.install(capability)
    flashinfer.install(capability)
    for name in filter(upstream.has_module, _FLASH_MLA):
        vars(importlib.import_module(name)).update(
            _flashmla_C_AVAILABLE=True, _flashmla_extension_C_AVAILABLE=True
        )

    from vllm.platforms.cuda import CudaPlatformBase

    class Gpu(CudaPlatformBase):
        get_device_capability = current_platform.get_device_capability

    return Gpu


def update_config(capability: int, vllm_config: Any) -> None:
    platform = cuda_platform(capability)
    with _importing_without_a_device():
        platform.check_and_update_config(vllm_config)


def choose_backend(capability: int, given: dict[str, Any]) -> str:
    """``given`` has the arguments of ``Platform.get_attn_backend_cls``."""
    platform = cuda_platform(capability)
    with _importing_without_a_device():
        path: str = platform.get_attn_backend_cls(**_in_half_precision(given))
        module, _, name = path.rpartition(".")
        real = getattr(importlib.import_module(module), name)
    if name in _RUNNABLE:
        logger.info("The reference worker runs vLLM's %s.", name)
        return path
    logger.info("The reference worker stands in for vLLM's %s.", name)
    globals()[name] = _imitation(real)
    return f"{__name__}.{name}"


def _in_half_precision(given: dict[str, Any]) -> dict[str, Any]:
    """The real kernels take no float32. The stand-ins do, and exact counts need it."""
    if config := given.get("attn_selector_config"):
        return given | {"attn_selector_config": config._replace(dtype=torch.bfloat16)}
    return given | {"dtype": torch.bfloat16}


def _imitation(real: Any) -> type:
    """The reference backend, with the block sizes that ``real`` takes."""
    base = attention.LatentBackend if "MLA" in real.__name__ else attention.DenseBackend
    limits = ("supported_kernel_block_sizes", "get_supported_kernel_block_sizes")
    own = {name: inspect.getattr_static(real, name) for name in limits if hasattr(real, name)}
    return type(real.__name__, (base,), own | {"__module__": __name__})


@contextmanager
def _importing_without_a_device() -> Iterator[None]:
    """Choosing imports every candidate, and some allocate a workspace as they are imported."""
    with flashinfer.importable(), WithoutCuda(), mock.patch("torch.cuda.get_device_properties"):
        yield
