"""The memory that emulated graphs share.

As in CUDA's graph pool, a block is handed out again once Python has dropped its last view, even
though a graph still writes to it. So graphs overwrite each other's dead outputs here too.
"""

import weakref
from collections import defaultdict
from typing import Any

import torch
from torch import Tensor


def address(tensor: Tensor) -> int:
    return int(tensor.untyped_storage().data_ptr())


def laid_over(storage: Any, like: Tensor) -> Tensor:
    """``storage``, read with the dtype, shape and strides of ``like``."""
    return like.new_empty(0).set_(storage, like.storage_offset(), like.shape, like.stride())


class Pool:
    def __init__(self) -> None:
        #: By address. They are NumPy arrays, whose views can be watched for their end.
        self._blocks: dict[int, Any] = {}
        self._free: dict[int, list[Any]] = defaultdict(list)

    def __contains__(self, tensor: Tensor) -> bool:
        return address(tensor) in self._blocks

    def copy_of(self, tensor: Tensor) -> Tensor:
        """The copy owns its block for as long as any view of it lives."""
        contents = torch.empty(0, dtype=torch.uint8).set_(tensor.untyped_storage())
        if not len(contents):
            return tensor
        free = self._free[size := 1 << (len(contents) - 1).bit_length()]
        block = free.pop() if free else torch.empty(size, dtype=torch.uint8).numpy()
        self._blocks[block.ctypes.data] = block
        lease = block[:]
        weakref.finalize(lease, free.append, block).atexit = False
        memory = torch.from_numpy(lease)
        memory[: len(contents)] = contents
        return laid_over(memory.untyped_storage(), tensor)

    def unowned(self, value: Any) -> Any:
        """The same memory, without a claim on its block. Anything else is returned as it is."""
        if isinstance(value, Tensor) and value in self:
            block = torch.from_numpy(self._blocks[address(value)])
            return laid_over(block.untyped_storage(), value)
        return value
