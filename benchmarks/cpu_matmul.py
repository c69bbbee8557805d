"""Times a model's linear layers in bfloat16, on one thread: ours, torch's, and a plain read."""

import functools
import statistics
import time
from collections.abc import Callable

import torch
from torch import Tensor

from eagle_patch_ops.linear import BEST, INSTRUCTION_SETS, linear
from examples.demo.race import processor

#: SmolLM2-135M's.
_SHAPES = [(960, 576), (576, 576), (3072, 576), (576, 1536)] * 30 + [(49152, 576)]
_ROWS = 1, 2, 4, 9, 32, 128, 512
Matmul = Callable[[Tensor, Tensor, None], object]


def milliseconds(matmuls: dict[str, Matmul], weights: list[Tensor], rows: int) -> dict[str, float]:
    """The median of rounds in which they take turns."""
    inputs = {width: torch.randn(rows, width).bfloat16() for _, width in set(_SHAPES)}
    times: dict[str, list[float]] = {name: [] for name in matmuls}
    for _ in range(31 if rows < 32 else 3):
        for name, matmul in matmuls.items():
            started = time.perf_counter()
            for weight in weights:
                matmul(inputs[weight.shape[1]], weight, None)
            times[name].append(time.perf_counter() - started)
    return {name: 1000 * statistics.median(seconds) for name, seconds in times.items()}


def main() -> None:
    torch.set_num_threads(1)
    weights = [torch.randn(shape).bfloat16() for shape in _SHAPES]
    matmuls: dict[str, Matmul] = {
        "a plain read": lambda x, weight, bias: weight.view(torch.int64).sum(),
        "torch": torch.nn.functional.linear,
    }
    for number in range(BEST, 0, -1):
        matmuls[INSTRUCTION_SETS[number]] = functools.partial(linear, instructions=number)
    print(f"Milliseconds on {processor()}\nrows", *(f"{name:>13}" for name in matmuls))
    for rows in _ROWS:
        times = milliseconds(matmuls, weights, rows).values()
        print(f"{rows:4}", *(f"{x:13.1f}" for x in times), flush=True)


if __name__ == "__main__":
    main()
