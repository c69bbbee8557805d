"""The steps that vLLM has only for Triton, in torch calls. This is their specification.

``ends`` holds where each request's draft ends, in the list of all the batch's draft tokens.
"""

import torch
from torch import Tensor


def pick_tokens(scores: Tensor, draws: Tensor | None) -> Tensor:
    """Each row's best token, or a random one if it has a draw from 0 up to 1.

    The scores of a row with such a draw are probabilities.
    """
    best = scores.argmax(1)
    if draws is None:
        return best
    totals = scores.cumsum(1, dtype=torch.float64)
    passed = totals > draws[:, None] * totals[:, -1:]
    return torch.where((draws >= 0) & passed[:, -1], passed.int().argmax(1), best)


def accept_drafts(
    drafts: Tensor, ends: Tensor, picked: Tensor, bonus: Tensor, longest: int
) -> Tensor:
    """Each request's new tokens, and then -1.

    They are those that the target has ``picked``, until one is not the draft's. A request whose
    whole draft is right gets its ``bonus`` too. Since a draft is a token and not a distribution,
    this accepts exactly as often as rejection sampling does.
    """
    counts = ends.diff(prepend=ends.new_zeros(1))[:, None]
    columns = torch.arange(longest + 1, device=ends.device)
    output = bonus.int()[:, None].repeat(1, longest + 1)
    is_right = torch.zeros_like(output, dtype=torch.bool)
    output[columns < counts] = picked.int()
    is_right[columns < counts] = picked == drafts
    return output.masked_fill(columns > is_right.cumprod(1).sum(1, keepdim=True), -1)


def last_accepted(ends: Tensor, counts: Tensor, query_starts: Tensor) -> tuple[Tensor, Tensor]:
    """Where in the batch each request's last accepted token is, and how many follow it.

    ``counts`` holds how many new tokens each request has.
    """
    drafted = ends.diff(prepend=ends.new_zeros(1))
    rejected = torch.where(drafted > 0, drafted + 1 - counts, 0)
    return (query_starts[1:] - 1 - rejected).int(), rejected.int()


def next_positions(
    positions: Tensor, lengths: Tensor, table: Tensor, block_size: int, limit: int
) -> tuple[Tensor, Tensor, Tensor]:
    """The positions, cache slots and lengths for the head's next pass.

    A request that has reached ``limit`` gets position 0, no slot and the length 1.
    """
    positions = positions.long() + 1
    fits = positions < limit
    columns = (positions // block_size).clamp(max=table.shape[1] - 1)
    slots = table.gather(1, columns[:, None])[:, 0].long() * block_size + positions % block_size
    lengths = (lengths.long() + 1).clamp(max=limit)
    return positions * fits, torch.where(fits, slots, -1), torch.where(fits, lengths, 1)
