"""Each answer is a file, with its tokens and the target's states. A batch joins a few of them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import safe_open
from safetensors.torch import load, save
from torch import Tensor

from eagle_patch.training.storage import whole


def write_tensors(path: Path, tensors: Mapping[str, Tensor]) -> None:
    with whole(path) as file:
        file.write(save({k: v.contiguous() for k, v in tensors.items()}, {"format": "pt"}))


def write(path: Path, prompt: list[int], answer: list[int], aux: Tensor, final: Tensor) -> None:
    """The states have a row for each token but the last, which the target never read."""
    tokens = {"prompt": torch.tensor(prompt), "answer": torch.tensor(answer)}
    write_tensors(path, tokens | {"aux": aux, "final": final})


def answer_in(path: Path) -> Tensor:
    with safe_open(path, "pt") as file:
        return file.get_tensor("answer")


class Batch(NamedTuple):
    """Texts end to end. A row has a token's states, and the token that followed."""

    aux: Tensor
    final: Tensor
    tokens: Tensor
    embeds: Tensor
    positions: Tensor
    #: The rows from which a draft can begin.
    starts: Tensor
    #: For each of those, how many tokens of its answer are left to guess.
    room: Tensor

    def to(self, device: torch.device) -> "Batch":
        moved = (x.to(device) for x in self)
        return Batch(*(x.float() if x.is_floating_point() else x for x in moved))


def read(paths: Sequence[Path], embedding: Tensor) -> Batch:
    parts, rows = [], 0
    for shard in (load(path.read_bytes()) for path in paths):
        tokens = torch.cat([shard["prompt"], shard["answer"]])[1:]
        positions, room = torch.arange(len(tokens)), torch.arange(1, len(shard["answer"])).flip(0)
        rows += len(tokens)
        states = shard["aux"], shard["final"]
        parts.append(Batch(*states, tokens, embedding[tokens], positions, rows - 1 - room, room))
    return Batch(*map(torch.cat, zip(*parts, strict=True)))
