"""The short form of ``make load``, and that sampling keeps the target's distribution."""

import pytest

from benchmarks import general_pair, load
from eagle_patch.launch.drafting import LENGTH, LOOKUP
from eagle_patch_reference.pairs import DEFAULT_IDS
from support.distribution import assert_the_targets, built
from support.marks import slow


@pytest.fixture(scope="module")
def pair(workshop):
    return built(workshop, "deepseek_v3")


def test_the_head_needs_the_right_states(pair):
    right = pair.share_right(DEFAULT_IDS)
    assert right > 0.4
    assert max(map(pair.share_right, general_pair.WRONG_IDS)) < right / 3


@slow
@pytest.mark.parametrize(("family", "ranks"), [("deepseek_v3", 1), ("qwen2", 2)])
def test_a_mixed_load_with_too_little_cache(workshop, tmp_path, family, ranks):
    """The reference platform cannot share experts among data-parallel ranks."""
    report = load.run(built(workshop, family), count=160, scale=1, logs=tmp_path, ranks=ranks)
    assert report.errors == []
    assert (report.different, report.left_over) == ([], 0)
    assert report.compared > 70
    assert report.preemptions > 0 or ranks > 1  # each of which has a cache
    assert min(report.tokens_per_step[:-1]) > 1.3  # the last may have finished before its turn
    assert report.megabytes[-1] < 1.05 * report.megabytes[1]


@slow
def test_data_parallel_ranks_may_choose_different_lengths(workshop, tmp_path, monkeypatch):
    monkeypatch.setenv(LENGTH, "auto")
    monkeypatch.setenv(LOOKUP, "1")
    report = load.run(built(workshop, "qwen2"), count=160, scale=1, logs=tmp_path, ranks=2)
    assert (report.errors, report.different, report.left_over) == ([], [], 0)
    assert report.compared > 70


@pytest.mark.parametrize("source", ["head", "lookup"])
def test_sampled_tokens_keep_the_targets_distribution(pair, source):
    assert_the_targets(pair, source)
