"""The next-token op's CUDA kernel against the chain of torch calls. It prints JSON."""

import json

import torch

from benchmarks.next_token import SIZES, race, torch_chain

_COLUMNS, _VOCAB_SIZE = 4, 1000


def measure(size: int, device: str) -> dict[str, float]:
    """In microseconds, until the device has finished."""
    sampled = torch.randint(-1, _VOCAB_SIZE, (size, _COLUMNS), dtype=torch.int32, device=device)
    indices, backup = torch.arange(size, device=device), torch.zeros_like(sampled[:, 0])
    arguments = sampled, indices, size // 20, backup, _VOCAB_SIZE
    finish = getattr(torch, device).synchronize
    chain, op = race(
        lambda: (torch_chain(*arguments), finish()),
        lambda: (torch.ops.eagle_patch.next_tokens_by_index(*arguments), finish()),
    )
    return {"requests": size, "torch_chain": round(chain, 1), "op": round(op, 1)}


def main(device: str = "cuda") -> None:
    from eagle_patch_ops import live_kernel

    with torch.inference_mode():
        rows = [measure(size, device) for size in SIZES]
    print(json.dumps({"kernel": live_kernel(device), "microseconds": rows}))


if __name__ == "__main__":
    main()
