"""From recorded answers to a saved head. Every training process runs this."""

import functools
import math
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file

from eagle_patch import EaglePatchError
from eagle_patch.checkpoints.checkpoint import Decoder, Head
from eagle_patch.training import config, loop, prediction, shards, weights
from eagle_patch.training.loss import Loss
from eagle_patch.training.model import HeadModel
from eagle_patch.training.ranks import Ranks
from eagle_patch.training.storage import Work

#: The most answer tokens in a process's batch. Little data needs many steps, so small batches.
_BATCH_TOKENS = 2048
#: The highest learning rate, times the hidden size.
_RATE, _RATE_WHEN_ADAPTING = 1.2, 0.6
#: The sizes of the states are taken from about so many answers.
_SAMPLE = 8


@dataclass(frozen=True)
class Job:
    target: Decoder
    head: Head
    #: The head that is adapted.
    start: Head | None
    work: Work
    training: list[Path]
    held_out: list[Path]
    epochs: int
    draft_tokens: int

    @property
    def embedding_from(self) -> str | None:
        """The head that is adapted, if it has an embedding of its own, which is then kept."""
        start = self.start
        return start.location if start and start.has("embed_tokens.weight") else None


@dataclass(frozen=True)
class Trained:
    answer_tokens: int
    vocabulary: int
    #: On the held-out answers.
    predicted_tokens_per_step: float


def save_blank(job: Job) -> None:
    """A launch captures the states only for a head."""
    _save(job, HeadModel(job.head, torch.arange(min(64, job.head.vocab_size))), torch.bfloat16)


def train(job: Job, ranks: Ranks) -> Trained:
    """Leaves the head in the work folder."""
    torch.manual_seed(0)
    target, counts, usable = (
        load_file(job.work.target_tensors),
        torch.zeros(job.head.vocab_size, dtype=torch.long),
        [],
    )
    for path in job.training:
        if len(answer := shards.answer_in(path)) > 1:
            counts += answer.bincount(minlength=len(counts))
            usable.append(path)
    if not usable:
        raise EaglePatchError(
            "Every answer ends with its first token, so there is nothing to draft. "
            "Does the target answer these prompts, with or without --raw?"
        )
    tokens, embedding = int(counts.sum()), target["embedding"]
    at_once = max(1, round(min(math.sqrt(tokens), _BATCH_TOKENS) * len(usable) / tokens))
    batches = loop.batches_of(len(usable), at_once, job.epochs, ranks)
    read = functools.partial(shards.read, embedding=embedding)

    sample = read(usable[:: max(1, len(usable) // _SAMPLE)]).to(torch.device("cpu"))
    if job.start:
        model = weights.adapted(job.head, job.start.location, counts, target["lm_head"], sample)
    else:
        model = weights.new(job.head, counts, target["lm_head"], sample)
    device = ranks.device()
    loss = Loss(model, target["lm_head"], target["lm_bias"]).to(device)
    rate = (_RATE_WHEN_ADAPTING if job.start else _RATE) / job.head.hidden_size
    start = job.start and job.start.location
    settings = [x.name for x in usable], job.head.config, start, job.epochs, ranks.count
    loop.fit(loss, usable, batches, read, rate, job.work.checkpoint(settings), ranks)

    if ranks.is_first:
        _save(job, model, embedding.dtype, embedding if job.embedding_from else None)
    held_out = (read([path]).to(device) for path in job.held_out)
    predicted = prediction.tokens_per_step(model, held_out, job.draft_tokens)
    return Trained(tokens, len(model.vocabulary), predicted)


def _save(
    job: Job, model: HeadModel, dtype: torch.dtype, embedding: torch.Tensor | None = None
) -> None:
    saved = config.as_saved(job.head, len(model.vocabulary), job.target, job.draft_tokens)
    weights.save(model, saved, job.work.head, dtype, embedding)
