"""Importing this defines ``torch.ops.eagle_patch.linear``: torch's ``linear``, for a few rows.

It reads the weights from memory once, and a row's result does not depend on the other rows.
"""

import ctypes
import logging
import math
import struct

import torch
from torch import Tensor

from eagle_patch_ops import library

#: As the enums in csrc/linear/linear.h. A CPU that has one set has those before it.
DTYPES = {torch.float32: 0, torch.bfloat16: 1, torch.float16: 2}
INSTRUCTION_SETS = ("none", "avx2", "avx512", "avx512_bf16")

_pack = struct.Struct("9q").pack

try:
    _kernels = library.load("linear-x86", ctypes.CDLL)
    BEST: int = _kernels.eagle_patch_best_instructions()
except OSError as error:
    logging.getLogger("vllm.eagle_patch").warning("vLLM's own matmul is used: %s.", error)
    BEST = 0

HAS_BFLOAT16 = INSTRUCTION_SETS[BEST] == "avx512_bf16"
#: Larger batches go to torch, which multiplies bfloat16 several times as fast with AMX.
MOST_ROWS: dict[torch.dtype, float] = dict.fromkeys(DTYPES, math.inf)
if BEST and _kernels.eagle_patch_has_amx():
    MOST_ROWS[torch.bfloat16] = 12


def suits(dtype: torch.dtype, *, beside_onednn: bool) -> bool:
    """Packed for oneDNN, weights are read once too, if the CPU can multiply them as they are."""
    is_native = dtype is torch.float32 or (dtype is torch.bfloat16 and HAS_BFLOAT16)
    return BEST > 0 and dtype in DTYPES and not (beside_onednn and is_native)


def linear(x: Tensor, weight: Tensor, bias: Tensor | None, instructions: int = BEST) -> Tensor:
    """Whatever the kernel does not take, bad input too, goes to torch."""
    *batch, width = x.shape
    rows, dtype, shape = math.prod(batch), x.dtype, weight.shape
    if not (
        0 < instructions <= BEST
        and rows <= MOST_ROWS.get(dtype, -1)
        and weight.dtype is dtype
        and shape[1:] == (width,)
        and weight.is_contiguous()
        and (
            bias is None
            or (bias.dtype is dtype and bias.shape == shape[:1] and bias.is_contiguous())
        )
    ):
        return torch.nn.functional.linear(x, weight, bias).contiguous()
    x, output = x.contiguous(), torch.empty(*batch, shape[0], dtype=dtype)
    # fmt: off
    if _kernels.eagle_patch_linear(_pack(
        x.data_ptr(), weight.data_ptr(), 0 if bias is None else bias.data_ptr(), output.data_ptr(),
        rows, shape[0], width, DTYPES[dtype], instructions,
    )):
        raise MemoryError(f"eagle-patch's matmul has no memory for {rows} rows of {width}")
    # fmt: on
    return output


def _fake(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    return x.new_empty(*x.shape[:-1], weight.shape[0])


_library = torch.library.Library("eagle_patch", "FRAGMENT")
_library.define("linear(Tensor x, Tensor weight, Tensor? bias) -> Tensor")
_library.impl("linear", linear, "CPU")
_library.impl("linear", torch.library.fallthrough_kernel, "Autograd")
torch.library.register_fake("eagle_patch::linear", _fake, lib=_library)
