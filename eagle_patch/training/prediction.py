"""How many steps an engine will take with a head, worked out from recorded answers."""

from collections.abc import Iterable

import torch

from eagle_patch.training.model import HeadModel
from eagle_patch.training.shards import Batch


@torch.no_grad()
def tokens_per_step(model: HeadModel, answers: Iterable[Batch], draft_tokens: int) -> float:
    """Without each answer's first token, and the step that reads its prompt. One to a batch."""
    tokens = steps = 0
    for batch in answers:
        accepted = torch.zeros_like(batch.starts)
        for guesses in model(batch, draft_tokens):
            accepted[guesses.drafts] += guesses.is_right
        runs, at = accepted.tolist(), 0
        while at < len(runs):
            at, steps = at + 1 + runs[at], steps + 1
        tokens += len(runs)
    return tokens / steps if steps else 1
