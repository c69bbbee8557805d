"""The next-token step against vLLM's own, side by side: ``make bench VLLM=0.11.0``."""

import inspect
import timeit
from collections.abc import Callable
from typing import Any

import torch

SIZES = (1, 32, 256, 1024)
_ROUNDS, _SECONDS = 100, 0.005


def torch_chain(sampled: Any, indices: Any, count: int, backup: Any, vocab_size: int) -> Any:
    """As many torch calls as vLLM 0.11 makes for the tensor half, and of the same kinds."""
    tokens = sampled.clone().index_fill_(0, indices[:count], -1)
    counts = ((tokens != -1) & (tokens < vocab_size)).sum(1)
    last = counts - 1
    picked = tokens.gather(1, last.clamp(min=0).unsqueeze(1)).squeeze(1)
    return torch.where(last != -1, picked, backup[: len(tokens)]), counts


def race(*calls: Callable[[], Any]) -> list[float]:
    """Each call's best time in microseconds. They take turns, so that they share any noise."""
    repeats = [max(1, int(_SECONDS / timeit.timeit(call, number=3) * 3)) for call in calls]
    rounds = [
        [timeit.timeit(call, number=n) / n for call, n in zip(calls, repeats, strict=True)]
        for _ in range(_ROUNDS)
    ]
    return [min(times) * 1e6 for times in zip(*rounds, strict=True)]


def measure(size: int) -> list[float]:
    from vllm.v1.spec_decode.eagle import EagleProposer

    from benchmarks.proposer_inputs import VOCAB_SIZE, ProposerStep

    step = ProposerStep(size, columns=4, seed=0, prefilling=0.05)
    patched = EagleProposer.prepare_next_token_ids_padded
    op = torch.ops.eagle_patch.next_tokens_by_index
    tensors = step.sampled, step.discard_indices, step.num_discarded, step.backup.gpu, VOCAB_SIZE
    return race(
        lambda: torch_chain(*tensors),
        lambda: op(*tensors),
        step.bind(inspect.unwrap(patched)),
        step.bind(patched),
    )


def main() -> None:
    import vllm

    from eagle_patch_ops import live_kernel

    torch.set_num_threads(1)
    print(
        f"vLLM {vllm.__version__}, torch {torch.__version__}, the {live_kernel()} kernel; in µs\n"
    )
    print("| Requests | Torch chain | Op | Ratio | vLLM's method | Patched | Ratio |")
    print("| ---: " * 7 + "|")
    with torch.inference_mode():
        for size in SIZES:
            chain, op, stock, patched = measure(size)
            print(
                f"| {size} | {chain:.1f} | {op:.1f} | {chain / op:.1f} "
                f"| {stock:.0f} | {patched:.1f} | {stock / patched:.1f} |"
            )


if __name__ == "__main__":
    main()
