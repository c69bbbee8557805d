"""FlashAttention's two kernels, as vLLM's dense and latent backends call them."""

import functools
import importlib
import itertools
import sys
from types import ModuleType
from typing import Any

import torch
from torch import Tensor

from eagle_patch_reference.platform import paged, upstream
from eagle_patch_reference.platform.gpu import cache_kernels
from eagle_patch_reference.platform.inert_device import WithoutCuda

_PACKAGE = "vllm.vllm_flash_attn"
_BACKEND = "vllm.v1.attention.backends.flash_attn"
#: Each keeps its own reference to the kernels, or goes without on a platform that is not CUDA's.
_CALLERS = (
    _PACKAGE,
    "vllm.attention.utils.fa_utils",
    "vllm.v1.attention.backends.fa_utils",
    _BACKEND,
    "vllm.model_executor.layers.attention.mla_attention",
    "vllm.v1.attention.backends.mla.common",
    "vllm.v1.attention.backends.mla.prefill.flash_attn",
    "vllm.v1.attention.backends.mla.flashattn_mla",
)


def _schedule_for(requests: int, heads: int, kv_heads: int, head_size: int, dtype: Any) -> int:
    return hash((requests, heads, kv_heads, head_size, dtype.itemsize)) % 2**31


def get_scheduler_metadata(
    *, num_heads_q: int, num_heads_kv: int, headdim: int, qkv_dtype: Any, **batch: Any
) -> Tensor:
    """Version 3 plans its tiles ahead of time. This notes only the shape that it planned for."""
    schedule = _schedule_for(batch["batch_size"], num_heads_q, num_heads_kv, headdim, qkv_dtype)
    return torch.tensor([schedule], dtype=torch.int32)


def flash_attn_varlen_func(
    *,
    q: Tensor,
    k: Tensor,
    v: Tensor,
    cu_seqlens_q: Tensor,
    softmax_scale: float,
    causal: bool,
    cu_seqlens_k: Tensor | None = None,
    seqused_k: Tensor | None = None,
    block_table: Tensor | None = None,
    q_v: Tensor | None = None,
    window_size: Any = None,
    scheduler_metadata: Tensor | None = None,
    out: Tensor | None = None,
    **options: Any,
) -> Any:
    if not q.dtype == k.dtype == v.dtype:
        raise RuntimeError(f"FlashAttention was given {q.dtype} queries and {k.dtype} keys.")
    schedule = _schedule_for(len(cu_seqlens_q) - 1, q.shape[1], k.shape[-2], q.shape[2], q.dtype)
    if scheduler_metadata is not None and scheduler_metadata[0] != schedule:
        raise RuntimeError("FlashAttention's schedule was made for another batch, heads or dtype.")

    if cu_seqlens_k is not None:
        bounds = itertools.pairwise(cu_seqlens_k.tolist())
        cached = [(k[begin:end], v[begin:end]) for begin, end in bounds]
    else:
        assert seqused_k is not None and block_table is not None
        tables = zip(block_table, seqused_k.tolist(), strict=False)
        cached = [(paged.read(k, *table), paged.read(v, *table)) for table in tables]
    if q_v is not None:  # latent attention, whose values are also a part of its keys
        q = torch.cat([q, q_v], dim=-1)
        cached = [(torch.cat([keys, values], dim=-1), values) for keys, values in cached]

    out = q.new_empty(*q.shape[:2], v.shape[-1]) if out is None else out
    window = window_size[0] + 1 if window_size else None
    log_sums = paged.attend_each(q, cu_seqlens_q, cached, out, softmax_scale, window, causal)
    wants_sums = options.get("return_softmax_lse") or options.get("return_attn_probs")
    return (out, log_sums) if wants_sums else out


def _adapt_latent_builder(cls: Any) -> None:
    build = cls.build

    @functools.wraps(build)
    def build_without_cuda(builder: Any, *args: Any, **kwargs: Any) -> Any:
        builder.page_size = builder.kv_cache_spec.block_size  # which it keeps only on CUDA
        with WithoutCuda():
            return build(builder, *args, **kwargs)

    cls.build = build_without_cuda


def install(capability: int) -> None:
    for version in (2, 3):
        name = f"{_PACKAGE}._vllm_fa{version}_C"
        sys.modules[name] = ModuleType(name)
    interface = importlib.import_module(f"{_PACKAGE}.flash_attn_interface")
    vars(interface).update(FA2_AVAILABLE=True, FA3_AVAILABLE=True, FA4_AVAILABLE=False)
    for name in filter(upstream.has_module, _CALLERS):
        vars(importlib.import_module(name)).update(
            flash_attn_varlen_func=flash_attn_varlen_func,
            get_scheduler_metadata=get_scheduler_metadata,
            reshape_and_cache_flash=cache_kernels.reshape_and_cache_flash,
            compile_flash_attn_varlen_func_from_specs=None,
            is_flash_attn_varlen_func_available=lambda: True,
            flash_attn_supports_mla=lambda: capability == 9,
            is_vllm_fa=True,
        )

    _adapt_latent_builder(upstream.find("MLACommonMetadataBuilder", *_CALLERS))
    if capability == 9:  # the builder settled this as it was imported, without version 3
        dense = upstream.find("FlashAttentionMetadataBuilder", _BACKEND)
        for name in {"cudagraph_support", "_cudagraph_support"} & vars(dense).keys():
            setattr(dense, name, type(getattr(dense, name)).ALWAYS)
