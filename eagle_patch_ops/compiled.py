"""Calls a compiled kernel. The Python here costs more than the kernel, so it is kept flat."""

import ctypes
import functools
import struct
from collections.abc import Callable

import torch
from torch import Tensor

from eagle_patch_ops import checks
from eagle_patch_ops.checks import WIDTHS

Kernel = Callable[..., tuple[Tensor, Tensor]]

#: ``Problem`` in csrc/prepare.h. One packed argument is quicker for ctypes than twenty-one.
_pack = struct.Struct("21q").pack


def kernel(launch: Callable[[bytes], int], device: torch.device) -> Kernel:
    """A function like ``portable.prepare``, for tensors on the device that ``launch`` serves."""
    scalars = {width: torch.empty(1, dtype=dtype, device=device) for dtype, width in WIDTHS.items()}

    # `empty_like` takes half as long as `empty`, whose arguments are slow to parse.
    @functools.lru_cache(maxsize=4096)
    def like(rows: int, width: int) -> Tensor:
        return scalars[width].expand(rows)

    def prepare(
        sampled: Tensor,
        discard: Tensor,
        num_discarded: int | None,
        backup: Tensor,
        vocab_size: int,
        single_column_is_valid: bool = False,
    ) -> tuple[Tensor, Tensor]:
        # The same conditions as `checks.check`, which is left to put a failure into words.
        try:
            rows, columns = sampled.shape
            row_stride, column_stride = sampled.stride()
            (discard_stride,), (backup_stride,) = discard.stride(), backup.stride()
            sampled_width, backup_width = WIDTHS[sampled.dtype], WIDTHS[backup.dtype]
            if num_discarded is None:
                discard_width, token_width, count_width = 1, 4, 4
                fits = discard.dtype is torch.bool and discard.numel() >= rows
            else:
                discard_width, count_width = WIDTHS[discard.dtype], 8
                token_width = sampled_width if sampled_width == backup_width else 8
                fits = 0 <= num_discarded <= discard.numel()
            fits = fits and backup.numel() >= rows and discard.device == device == backup.device
        except (KeyError, ValueError):
            fits = False
        if not fits:
            checks.check(sampled, discard, num_discarded, backup)
            raise AssertionError("the two checks disagree")

        tokens = torch.empty_like(like(rows, token_width))
        counts = torch.empty_like(like(rows, count_width))
        # fmt: off
        problem = _pack(
            rows, columns, row_stride,
            sampled.data_ptr(), column_stride, sampled_width,
            discard.data_ptr(), discard_stride, discard_width, num_discarded or 0,
            backup.data_ptr(), backup_stride, backup_width,
            tokens.data_ptr(), 1, token_width,
            counts.data_ptr(), 1, count_width,
            vocab_size, single_column_is_valid,
        )
        # fmt: on
        if launch(problem):
            raise checks.bad_index(rows)
        return tokens, counts

    return prepare


def on_current_stream(entry: Callable[..., int], device: torch.device) -> Callable[[bytes], int]:
    def launch(problem: bytes) -> int:
        with torch.cuda.device(device):
            stream = ctypes.c_void_p(torch.cuda.current_stream().cuda_stream)
            if error := entry(problem, stream):
                raise RuntimeError(f"eagle-patch's CUDA kernel failed with cudaError {error}")
        return 0

    return launch
