"""The requests of ``engine/test_requests.py``, through the vendor's own sampler."""

import pytest

from support import vendor
from support.marks import slow
from support.request_launches import (
    LAUNCHES,
    assert_as_recorded,
    assert_the_same_when_tuned,
    compare,
    record,
)
from support.switching_off import switch_off_in_children

pytestmark = pytest.mark.skipif(vendor.KEY != "ascend-0.13.0", reason="one package is compared")
#: Their kernels for adapters have no stand-in.
THEIRS = [name for name in LAUNCHES if "-v1-" in name and not name.startswith("lora")]


@slow
@pytest.mark.parametrize("name", THEIRS)
def test_the_same_answers(workshop, name):
    assert_as_recorded(workshop, name)


@slow
@pytest.mark.parametrize("name", THEIRS)
def test_with_lookup_and_changing_lengths(workshop, name):
    assert_the_same_when_tuned(workshop, name)


@slow
def test_penalties_are_wrong_without_the_past_tokens(workshop, monkeypatch):
    switch_off_in_children("ascend-past-tokens", monkeypatch)
    verdicts = compare(workshop, "options-v1-async", ["repetition-penalty"])
    assert verdicts["repetition-penalty"].result == "wrong"


@pytest.mark.measures
@pytest.mark.parametrize("name", THEIRS)
def test_measure(workshop, name, request):
    record(workshop, name, request.config.getoption("--record"))
