"""The kernels that write to a paged cache, and that gather from one."""

import itertools
from typing import Any

import torch
from torch import Tensor
from vllm import _custom_ops

from eagle_patch_reference.platform import paged


def reshape_and_cache_flash(
    key: Tensor, value: Tensor, key_cache: Tensor, value_cache: Tensor, slots: Tensor, *scales: Any
) -> None:
    paged.write(key_cache, slots, key)
    paged.write(value_cache, slots, value)


def gather_latent(
    *, src_cache: Tensor, dst: Tensor, block_table: Tensor, cu_seq_lens: Tensor, **rest: Any
) -> None:
    """Lay a stretch of each request's cached tokens end to end."""
    stretches = zip(itertools.pairwise(cu_seq_lens.tolist()), rest.pop("seq_starts"), strict=True)
    for request, ((begin, end), start) in enumerate(stretches):
        dst[begin:end] = src_cache[block_table[request]].flatten(0, 1)[start : start + end - begin]


def install() -> None:
    torch.ops._C_cache_ops.reshape_and_cache_flash = reshape_and_cache_flash
    _custom_ops.gather_and_maybe_dequant_cache = _custom_ops.cp_gather_cache = gather_latent
