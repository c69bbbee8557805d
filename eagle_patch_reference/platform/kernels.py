"""Takes vLLM's compiled CUDA code out of a worker's way."""

import functools
import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest import mock

import torch
import vllm.v1.utils
from vllm import _custom_ops
from vllm.model_executor.layers.layernorm import RMSNorm
from vllm.v1.sample.ops import topk_topp_sampler

from eagle_patch_reference.platform import gpu, moe, paged, triton_launches, triton_speed, upstream
from eagle_patch_reference.platform.inert_device import WithoutCuda
from eagle_patch_reference.release import is_before

_MLA_BACKENDS = "vllm.v1.attention.backends.mla"


def install() -> None:
    if is_before("0.10.1"):  # which looks up CUDA's ops as it imports its passes
        with mock.patch.object(torch.ops, "_C", mock.Mock(), create=True):
            importlib.import_module("vllm.compilation.backends")
    moe.install()
    _normalise_in_place()
    _separate_device_buffers()
    _choose_mla_prefill()
    copy = getattr(sys.modules.get("vllm.utils.torch_utils"), "async_tensor_h2d", None)
    if copy and copy.__defaults__ == (True,):
        copy.__defaults__ = (False,)  # pin_memory
    # On 0.16 the latent layer calls this kernel itself, and not through its backend.
    _custom_ops.concat_and_cache_mla = lambda *args, **quantisation: paged.write_latent(*args)
    # And these two, the drafters for block heads.
    _custom_ops.rms_norm, _custom_ops.rotary_embedding = _rms_norm, _rotate
    triton_speed.hasten()
    triton_launches.install()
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


def _rms_norm(output: Any, x: Any, weight: Any, epsilon: float) -> None:
    weight = weight if weight.ndim == 1 else weight[:, None, None]  # a row for each layer
    output.copy_(x * (x.square().mean(-1, keepdim=True) + epsilon).rsqrt() * weight)


def _rotate(positions: Any, query: Any, key: Any, size: int, table: Any, is_neox: bool) -> None:
    assert is_neox
    cos, sin = table[positions, None].chunk(2, -1)
    for x in (x.view(len(x), -1, size) for x in (query, key) if x is not None):
        first, second = x.chunk(2, -1)
        x.copy_(torch.cat([first * cos - second * sin, second * cos + first * sin], -1))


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


def _choose_mla_prefill() -> None:
    """Newer latent layers ask for a prefill kernel. Our builder calls every token a decode."""

    def choose(*args: Any) -> Any:
        if not gpu.capability():
            return lambda **sizes: None
        return upstream.find("FlashAttnPrefillBackend", f"{_MLA_BACKENDS}.prefill.flash_attn")

    name = "vllm.model_executor.layers.attention.mla_attention"
    if upstream.has_module(name):
        vars(importlib.import_module(name))["get_mla_prefill_backend"] = choose


@contextmanager
def grammar_on_a_cpu() -> Iterator[None]:
    """vLLM pins the indices of a grammar's mask, and xgrammar's CPU kernel wants them as a list."""
    xgrammar = importlib.import_module("xgrammar")
    apply = xgrammar.apply_token_bitmask_inplace

    def apply_with_a_list(logits: Any, mask: Any, indices: Any = None) -> None:
        apply(logits, mask, indices=indices if indices is None else [*map(int, indices)])

    with (
        WithoutCuda(),
        mock.patch.object(xgrammar, "apply_token_bitmask_inplace", apply_with_a_list),
    ):
        yield


def never_pin() -> None:
    """Some samplers and encoders ask for pinned memory without asking the platform."""

    def unpinned(make: Any) -> Any:
        return lambda *args, pin_memory=False, **kwargs: make(*args, **kwargs)

    torch.tensor, torch.zeros = unpinned(torch.tensor), unpinned(torch.zeros)


def install_for_v2() -> None:
    import triton.language
    from vllm.utils import torch_utils

    triton.language.debug_barrier = lambda: None

    # The host's memory is the device's, so a shared buffer needs no pinning and no mapping.
    buffer = upstream.find(
        "UvaBuffer", "vllm.v1.worker.gpu.buffer_utils", "vllm.v1.worker.gpu.states"
    )
    names, init, zeros = buffer.__init__.__globals__, buffer.__init__, torch.zeros
    names["is_uva_available"] = lambda: True
    names["get_cuda_view_from_cpu_tensor"] = names["get_accelerator_view_from_cpu_tensor"] = (
        lambda x: x
    )

    for name in ("buffer_utils", "sample.penalties") if is_before("0.21.0") else ():
        if hasattr(module := sys.modules.get(f"vllm.v1.worker.gpu.{name}"), "async_tensor_h2d"):
            vars(module)["async_tensor_h2d"] = _without_cuda(torch_utils.async_tensor_h2d)

    def init_unpinned(*args: Any, **kwargs: Any) -> None:
        with mock.patch("torch.zeros", lambda *size, pin_memory, **rest: zeros(*size, **rest)):
            init(*args, **kwargs)

    buffer.__init__ = init_unpinned

    # It pins pictures and their mask without asking the platform.
    if upstream.has_module(encoding := "vllm.v1.worker.gpu.mm.encoder_runner"):
        encoder = upstream.find("EncoderRunner", encoding)
        for name in ("execute_mm_encoder", "gather_mm_embeddings"):
            setattr(encoder, name, _without_cuda(getattr(encoder, name)))


def _without_cuda(function: Any) -> Any:
    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        with WithoutCuda():
            return function(*args, **kwargs)

    return call
