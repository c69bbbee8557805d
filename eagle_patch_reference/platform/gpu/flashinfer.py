"""Stands in for FlashInfer, the kernel library, under vLLM's own FlashInfer backend."""

import importlib.util
import itertools
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import torch
from torch import Tensor

from eagle_patch_reference.platform import paged

_BACKEND = "vllm.v1.attention.backends.flashinfer"
_MODULES = ("flashinfer", *(f"flashinfer.{x}" for x in ("autotuner", "decode", "prefill", "utils")))
#: What the backend calls to size and allocate the real kernels' working memory.
_SCRATCH_SPACE = (
    "_get_trtllm_gen_workspace_buffer",
    "_get_trtllm_workspace_buffer",
    "_get_multi_ctas_kv_counter_buffer",
    "get_trtllm_gen_multi_ctas_kv_counter_bytes",
    "get_device_sm_count",
)


def _keys_and_values(cache: Any, layout: str) -> list[Tensor]:
    """Each as ``[blocks, block size, heads, size]``."""
    halves = cache.unbind(1) if isinstance(cache, Tensor) else cache
    return [half.transpose(1, 2) if layout == "HND" else half for half in halves]


def get_seq_lens(indptr: Tensor, last_page_len: Tensor, page_size: int) -> Tensor:
    return (indptr.diff() - 1).clamp(min=0) * page_size + last_page_len


class PrefillWrapper:
    """As FlashInfer's, it plans from lengths on the host and then runs by that plan alone."""

    def __init__(self, workspace: Tensor, kv_layout: str = "NHD", *args: Any, **buffers: Any):
        self._layout = kv_layout

    def plan(
        self,
        qo_indptr: Tensor,
        paged_kv_indptr: Tensor,
        paged_kv_indices: Tensor,
        paged_kv_last_page_len: Tensor,
        num_qo_heads: int,
        num_kv_heads: int,
        head_dim_qk: int,
        page_size: int,
        **options: Any,
    ) -> None:
        self._query_starts = qo_indptr.clone()
        lengths = get_seq_lens(paged_kv_indptr, paged_kv_last_page_len, page_size).tolist()
        bounds = itertools.pairwise(paged_kv_indptr.tolist())
        pages = [paged_kv_indices[begin:end].clone() for begin, end in bounds]
        self._tables = list(zip(pages, lengths, strict=True))
        self._shape = num_qo_heads, num_kv_heads, head_dim_qk, options["kv_data_type"]
        # vLLM's layer checks these against its own.
        self._causal, self._sm_scale = options.get("causal", True), options["sm_scale"]
        self._window_left = options["window_left"]
        self._logits_soft_cap = options["logits_soft_cap"] or 0.0

    def run(self, query: Tensor, cache: Any, *, out: Tensor, **scales: Any) -> None:
        k, v = _keys_and_values(cache, self._layout)
        if (shape := (query.shape[1], *k.shape[2:], k.dtype)) != self._shape:
            raise RuntimeError(f"FlashInfer planned for {self._shape}, and was given {shape}.")
        cached = [(paged.read(k, *table), paged.read(v, *table)) for table in self._tables]
        window = self._window_left + 1
        paged.attend_each(
            query, self._query_starts, cached, out, self._sm_scale, window, self._causal
        )


class DecodeWrapper(PrefillWrapper):
    pass


def _plan_decode(
    wrapper: DecodeWrapper,
    indptr_cpu: Tensor,
    indices: Tensor,
    last_page_len_cpu: Tensor,
    *sizes: Any,
    **options: Any,
) -> None:
    """In place of vLLM's ``fast_plan_decode``, which reaches into FlashInfer's compiled module."""
    sizes = sizes[-4:] or tuple(
        options.pop(name) for name in ("num_qo_heads", "num_kv_heads", "head_dim", "page_size")
    )
    query_starts = torch.arange(len(indptr_cpu)) * options.get("q_len_per_req", 1)
    wrapper.plan(query_starts, indptr_cpu, indices, last_page_len_cpu, *sizes, **options)


def _trtllm_attention(
    *,
    query: Tensor,
    kv_cache: Any,
    block_tables: Tensor,
    seq_lens: Tensor,
    bmm1_scale: float,
    window_left: int,
    out: Tensor,
    cum_seq_lens_q: Tensor | None = None,
    q_len_per_req: int | None = 1,
    **options: Any,
) -> None:
    """Blackwell's prefill and decode kernels, which need no plan."""
    k, v = _keys_and_values(kv_cache, "HND")
    if k.shape[1] not in (16, 32, 64) and query.shape[1] == k.shape[2]:
        raise RuntimeError(f"There is no TensorRT-LLM kernel for pages of {k.shape[1]} tokens.")
    if cum_seq_lens_q is None:
        cum_seq_lens_q = torch.arange(0, len(query) + 1, q_len_per_req)
    tables = zip(block_tables, seq_lens.tolist(), strict=False)
    cached = [(paged.read(k, *table), paged.read(v, *table)) for table in tables]
    paged.attend_each(query, cum_seq_lens_q, cached, out, bmm1_scale, window_left + 1)


class _Library(ModuleType):
    def __getattr__(self, name: str) -> type:
        if name.startswith("__"):
            raise AttributeError(name)

        def refuse(*args: Any, **kwargs: Any) -> None:
            raise NotImplementedError(f"The reference platform has no stand-in for {name}.")

        return type(name, (), {"__init__": refuse})


@contextmanager
def importable() -> Iterator[None]:
    """Only for a while: the rest of vLLM would take it for the real library, and call it."""
    real = {name: sys.modules[name] for name in _MODULES if name in sys.modules}
    for name in _MODULES:
        sys.modules[name] = _Library(name)
        sys.modules[name].__spec__ = ModuleSpec(name, None)
    try:
        yield
    finally:
        for name in _MODULES:
            del sys.modules[name]
        sys.modules.update(real)


def pass_for_installed() -> None:
    """Old releases refuse a launch that names this backend unless they find the package."""
    from vllm.config import ModelConfig

    config = vars(sys.modules[ModelConfig.__module__])
    if "find_spec" in config:
        config["find_spec"] = lambda name: name == "flashinfer" or importlib.util.find_spec(name)


def install(capability: int) -> None:
    # vLLM would ask NVIDIA's server whether it has the TensorRT-LLM kernels.
    helpers: Any = importlib.import_module("vllm.utils.flashinfer")
    helpers.has_nvidia_artifactory = lambda: capability == 10
    with importable():
        backend = importlib.import_module(_BACKEND)
    vars(backend).update(
        BatchPrefillWithPagedKVCacheWrapper=PrefillWrapper,
        BatchDecodeWithPagedKVCacheWrapper=DecodeWrapper,
        fast_plan_decode=_plan_decode,
        get_seq_lens=get_seq_lens,
        trtllm_batch_context_with_kv_cache=_trtllm_attention,
        trtllm_batch_decode_with_kv_cache=_trtllm_attention,
        **dict.fromkeys(_SCRATCH_SPACE, lambda *args: torch.empty(0)),
    )
