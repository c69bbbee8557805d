"""The requests of ``engine/test_requests.py``, through the CPU build's runner and our sampler."""

import pytest

from eagle_patch_reference import engine
from support import distribution, draft_oracle
from support.cpu_build import RUNNER
from support.marks import needs, slow
from support.methods import NGRAM
from support.request_launches import (
    LAUNCHES,
    assert_as_recorded,
    assert_the_same_when_tuned,
    record,
)

#: The build has no asynchronous scheduling.
THEIRS = [name for name in LAUNCHES if name.endswith(f"-{RUNNER}-sync")]


@pytest.mark.parametrize(
    "name", [pytest.param(x, marks=[] if x.startswith("options") else [slow]) for x in THEIRS]
)
def test_the_same_answers(workshop, name):
    assert_as_recorded(workshop, name)


@slow
@pytest.mark.parametrize("name", THEIRS)
def test_with_lookup_and_changing_lengths(workshop, name):
    assert_the_same_when_tuned(workshop, name)


@pytest.mark.parametrize("head", [{}, None], ids=["head", "none"])
def test_every_draft_with_lookup_and_changing_lengths(workshop, head):
    options = {"async_scheduling": False, "speculative_config": head}
    draft_oracle.assert_every_draft_right(draft_oracle.build(workshop), **options)


@needs("0.13.0")
def test_ngram(workshop):
    pair = draft_oracle.build(workshop).pair
    made = engine.launch(pair, patched=True, speculative_config=NGRAM).value
    assert made.completions == pair.completions and all(made.counts[1])


@pytest.mark.parametrize("source", ["head", "lookup"])
def test_sampled_tokens_keep_the_targets_distribution(workshop, source):
    distribution.assert_the_targets(distribution.built(workshop, "qwen2"), source)


@pytest.mark.measures
@pytest.mark.parametrize("name", THEIRS)
def test_measure(workshop, name, request):
    record(workshop, name, request.config.getoption("--record"))
