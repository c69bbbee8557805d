"""The steps that stand in for vLLM's Triton kernels: both forms, against plain Python."""

import itertools
import random

import pytest
import torch

from eagle_patch_ops import library, portable_steps, steps
from eagle_patch_ops.compiled_steps import CompiledSteps

each_form = pytest.mark.parametrize("ops", [steps, portable_steps], ids=["compiled", "portable"])


def batches():
    """A generator, each request's draft length, and where the drafts end."""
    rng = random.Random(0)
    for _ in range(200):
        lengths = [rng.randint(0, 4) for _ in range(rng.randint(0, 6))]
        yield rng, lengths, integers(rng, list(itertools.accumulate(lengths)))


def integers(rng, values):
    """Of either width, and not always contiguous."""
    tensor = torch.tensor(values, dtype=rng.choice([torch.int32, torch.int64]))
    return tensor.repeat_interleave(2, -1)[..., ::2] if rng.random() < 0.5 else tensor


def test_the_ops_are_compiled_and_fall_back_to_torch_calls(monkeypatch):
    assert isinstance(steps.KERNELS, CompiledSteps)
    monkeypatch.setattr(library, "_places", lambda name: [])
    assert steps._kernels() is portable_steps


@each_form
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_the_best_token_is_the_first_of_the_highest(ops, dtype):
    torch.manual_seed(0)
    for size in (1, 31, 32, 33, 1000):
        scores = torch.randint(-9, 0, (50, size)).to(dtype)
        scores[::7, ::2] = -torch.inf
        assert ops.pick_tokens(scores, None).tolist() == [x.index(max(x)) for x in scores.tolist()]


@each_form
def test_each_token_gets_its_share_of_the_draws(ops):
    probabilities = torch.tensor([0, 1, 0, 5, 2, 0]) / 16  # they need not add up to 1
    draws = torch.tensor([*range(80), -80]) / 80
    picked = ops.pick_tokens(probabilities.expand(81, 6), draws)
    assert picked.tolist() == [1] * 10 + [3] * 50 + [4] * 20 + [3]


@each_form
def test_drafts_are_accepted_up_to_the_first_wrong_token(ops):
    for rng, lengths, ends in batches():
        drafts, picked = ([rng.random() < 0.8 for _ in range(sum(lengths))] for _ in range(2))
        bonus, wanted = [7 + i for i in range(len(lengths))], []
        for length, end, extra in zip(lengths, ends.tolist(), bonus, strict=True):
            own = slice(end - length, end)
            kept = 1 + next((i for i in range(length) if picked[own][i] != drafts[own][i]), length)
            wanted.append([*picked[own], extra][:kept] + [-1] * (5 - kept))
        drafts, picked, bonus = (integers(rng, x) for x in (drafts, picked, bonus))
        got = ops.accept_drafts(drafts, ends, picked, bonus, 4)
        assert (got.tolist(), got.dtype) == (wanted, torch.int32)


@each_form
def test_the_last_accepted_token_is_found(ops):
    for rng, lengths, ends in batches():
        rejected = [rng.randint(0, length) for length in lengths]
        counts = [n + 1 - rejected[i] if n else rng.randint(0, 1) for i, n in enumerate(lengths)]
        starts = [0, *itertools.accumulate(n + 1 if n else rng.randint(1, 9) for n in lengths)]
        got = ops.last_accepted(ends, integers(rng, counts), integers(rng, starts))
        wanted = [end - 1 - lost for end, lost in zip(starts[1:], rejected, strict=True)]
        assert [x.tolist() for x in got] == [wanted, rejected]


@each_form
def test_positions_advance_up_to_the_limit(ops):
    for seed in range(8):
        given = [0, 3, 6, 7], [1, 4, 8, 8], [[5, 9], [2, 7], [1, 3], [4, 6], [0, 0]]
        got = ops.next_positions(*(integers(random.Random(seed), x) for x in given), 4, 8)
        assert [x.tolist() for x in got] == [[1, 4, 7, 0], [21, 28, 15, -1], [2, 5, 8, 1]]


@pytest.mark.parametrize("ends", [[1, 4], [2, 1], [-1, 3], [0, 3], [3]])
def test_the_kernel_refuses_ends_outside_the_drafts(ends):
    three, two = torch.arange(3), torch.arange(2)
    with pytest.raises((IndexError, ValueError)):
        steps.accept_drafts(three, torch.tensor(ends), three, two, 2)
