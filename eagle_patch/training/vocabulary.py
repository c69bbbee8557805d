"""Which of the target's tokens a head can draft. Each one more makes every draft step slower."""

import torch
from torch import Tensor

_FEWEST, MOST = 4096, 32000
#: The share of the answers' tokens that a vocabulary should have.
_COVERED = 0.98


def _commonest(counts: Tensor) -> Tensor:
    """Among equals, those that the tokenizer learnt first."""
    return counts.argsort(descending=True, stable=True)


def _needed(counts: Tensor, tokens: float) -> int:
    """How many of the commonest it takes to cover so many."""
    covered = counts.sort(descending=True).values.cumsum(0)
    return int((covered < tokens).sum()) + (tokens > 0)


def new(counts: Tensor) -> Tensor:
    """``counts`` says how often the answers have each token."""
    size = min(max(_needed(counts, _COVERED * int(counts.sum())), _FEWEST), MOST)
    return _commonest(counts)[:size].sort().values


def extended(vocabulary: Tensor, counts: Tensor) -> Tensor:
    """A token that was seen only once is no sign of what the traffic needs."""
    missing = counts.index_fill(0, vocabulary, 0)
    count = _needed(missing, int(missing.sum()) - (1 - _COVERED) * int(counts.sum()))
    added = _commonest(missing)[:count]
    return torch.cat([vocabulary, added[missing[added] > 1]]).sort().values
