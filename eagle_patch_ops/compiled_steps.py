"""The functions of ``portable_steps``, as calls of csrc/steps_cpu.cpp. They run on a CPU only."""

import array

import torch
from torch import Tensor

from eagle_patch_ops import library
from eagle_patch_ops.checks import WIDTHS


class CompiledSteps:
    def __init__(self) -> None:
        """Raises OSError if the kernels were not built."""
        self._library = library.load("prepare-cpu")

    def pick_tokens(self, scores: Tensor, draws: Tensor | None) -> Tensor:
        rows, vocab_size = scores.shape
        scores, tokens = scores.float().contiguous(), torch.empty(rows, dtype=torch.int64)
        if draws is not None:
            draws = draws.double().reshape(rows).contiguous()
        pointers = scores.data_ptr(), 0 if draws is None else draws.data_ptr(), tokens.data_ptr()
        self._run("pick_tokens", rows, vocab_size, *pointers)
        return tokens

    def accept_drafts(
        self, drafts: Tensor, ends: Tensor, picked: Tensor, bonus: Tensor, longest: int
    ) -> Tensor:
        requests, tokens = ends.numel(), drafts.numel()
        output = torch.empty(requests, longest + 1, dtype=torch.int32)
        self._run(
            "accept_drafts",
            *(requests, tokens, longest + 1, *_vector(drafts, tokens), *_vector(ends, requests)),
            *(*_vector(picked, tokens), *_vector(bonus, requests), output.data_ptr()),
        )
        return output

    def last_accepted(
        self, ends: Tensor, counts: Tensor, query_starts: Tensor
    ) -> tuple[Tensor, Tensor]:
        size = ends.numel()
        indices, rejected = (torch.empty(size, dtype=torch.int32) for _ in range(2))
        self._run(
            "last_accepted",
            *(size, *_vector(ends, size), *_vector(counts, size), *_vector(query_starts, size + 1)),
            *(*_vector(indices, size), *_vector(rejected, size)),
        )
        return indices, rejected

    def next_positions(
        self, positions: Tensor, lengths: Tensor, table: Tensor, block_size: int, limit: int
    ) -> tuple[Tensor, ...]:
        size, (rows, columns) = positions.numel(), table.shape
        if rows < size or columns < 1 or block_size < 1:
            raise ValueError(f"the block table has no block for each of {size} requests")
        outputs = tuple(torch.empty(size, dtype=torch.int64) for _ in range(3))
        self._run(
            "next_positions",
            *(size, block_size, limit, columns, table.stride(0)),
            *(*_vector(positions, size), *_vector(lengths, size)),
            *(table.data_ptr(), table.stride(1), WIDTHS[table.dtype]),
            *(word for output in outputs for word in _vector(output, size)),
        )
        return outputs

    def _run(self, name: str, *words: int) -> None:
        if getattr(self._library, f"eagle_patch_{name}")(array.array("q", words).tobytes()):
            raise IndexError(f"{name} was given an index or a position outside its batch")


def _vector(tensor: Tensor, size: int) -> tuple[int, int, int]:
    if tensor.shape != (size,) or tensor.dtype not in WIDTHS:
        raise ValueError(f"expected {size} integers, not {tensor.dtype} {list(tensor.shape)}")
    return tensor.data_ptr(), tensor.stride(0), WIDTHS[tensor.dtype]
