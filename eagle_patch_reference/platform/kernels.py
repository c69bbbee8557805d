"""Takes vLLM's compiled CUDA code out of a worker's way."""

from typing import Any

import torch
import vllm.v1.utils
from vllm.model_executor.layers.layernorm import RMSNorm
from vllm.v1.sample.ops import topk_topp_sampler

from eagle_patch_reference.platform import moe, upstream


def install() -> None:
    moe.install()
    _normalise_in_place()
    _separate_device_buffers()
    # Triton's interpreter cannot run the top-k kernel; vLLM then uses its PyTorch twin.
    topk_topp_sampler.HAS_TRITON = False
    # This Inductor pass only rewrites calls of CUDA ops, and fails on looking them up.
    upstream.find(
        "FixFunctionalizationPass",
        "vllm.compilation.passes.utility.fix_functionalization",
        "vllm.compilation.fix_functionalization",
    ).__call__ = lambda self, graph: None


def _normalise_in_place() -> None:
    """Overwrite both inputs as CUDA's fused norm does, so that an uncopied state shows."""
    normalise = RMSNorm.forward_native

    def forward_native(norm: Any, x: torch.Tensor, residual: torch.Tensor | None = None) -> Any:
        output = normalise(norm, x, residual)
        if residual is None or torch.compiler.is_compiling():
            return output
        return x.copy_(output[0]), residual.copy_(output[1])

    RMSNorm.forward_native = forward_native


def _separate_device_buffers() -> None:
    """``.to("cpu")`` makes no copy, so a runner that updates both sides would update one twice."""
    if not (buffer_class := getattr(vllm.v1.utils, "CpuGpuBuffer", None)):
        return
    init = buffer_class.__init__

    def init_with_copy(buffer: Any, *args: Any, **kwargs: Any) -> None:
        init(buffer, *args, **kwargs)
        if buffer.gpu is buffer.cpu:
            buffer.gpu = buffer.cpu.clone()

    buffer_class.__init__ = init_with_copy


def install_for_v2() -> None:
    import triton.language

    triton.language.debug_barrier = lambda: None
    if upstream.has_module("vllm.v1.worker.gpu.buffer_utils"):
        from vllm.v1.worker.gpu import buffer_utils

        buffer_utils.UvaBuffer.__init__ = _share_with_device


def _share_with_device(buffer: Any, size: Any, dtype: Any) -> None:
    """The host's memory is the device's, so nothing needs pinning or mapping."""
    buffer.cpu = buffer._uva = torch.zeros(size, dtype=dtype)
    buffer.np = buffer.cpu.numpy()
    if not callable(getattr(buffer, "uva", None)):
        buffer.uva = buffer.cpu
