"""A worker whose linear layers read their weights once for a few tokens, as an accelerator's do.

Without bfloat16 instructions, torch's CPU kernel takes n times as long for n tokens, and so
checking a draft costs as much as generating it.
"""

import ctypes
import functools
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from vllm.model_executor.layers.linear import UnquantizedLinearMethod
from vllm.model_executor.layers.vocab_parallel_embedding import UnquantizedEmbeddingMethod

from eagle_patch_reference.platform.worker import ReferenceWorker

_MOST_ROWS = 9
_FLAGS = "-std=c++20", "-O3", "-march=native", "-ffast-math", "-shared", "-fPIC"


class Worker(ReferenceWorker):
    def init_device(self) -> None:
        super().init_device()
        UnquantizedLinearMethod.apply = UnquantizedEmbeddingMethod.apply = _apply


def _apply(method: Any, layer: Any, x: Tensor, bias: Tensor | None = None) -> Tensor:
    weight, rows = layer.weight, x.shape[0]
    if x.dtype == torch.bfloat16 and x.ndim == 2 and 0 < rows <= _MOST_ROWS:
        x, output = x.contiguous(), x.new_empty(rows, weight.shape[0])
        _kernel()(x.data_ptr(), weight.data_ptr(), output.data_ptr(), rows, *weight.shape)
    else:
        output = (x.float() @ weight.float().T).to(x.dtype)
    return output if bias is None else output + bias


@functools.cache
def _kernel() -> Any:
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/one_pass.so"
        source = Path(__file__).with_suffix(".cpp")
        subprocess.run(["c++", *_FLAGS, source, "-o", library], check=True)
        kernel = ctypes.CDLL(library).linear
    kernel.argtypes = [ctypes.c_void_p] * 3 + [ctypes.c_int] * 3
    return kernel
