"""The requests of ``engine/test_requests.py``, through the vendor's own sampler."""

import pytest

from support import release, vendor
from support.differential import Request, answers, difference
from support.marks import slow
from support.request_launches import (
    LAUNCHES,
    assert_as_recorded,
    assert_the_same_when_tuned,
    record,
)
from support.switching_off import switch_off_in_children
from support.target_cases import attentive

_RUNNER = next(iter(release.RUNNERS))
#: Their kernels for adapters have no stand-in, and Kunlun's wheel cannot run LLaVA's encoder.
_LEFT_OUT = ("lora", "pictures") if vendor.NAME == "kunlun" else ("lora",)
THEIRS = [name for name in LAUNCHES if f"-{_RUNNER}-" in name and not name.startswith(_LEFT_OUT)]


@slow
@pytest.mark.parametrize("name", THEIRS)
def test_the_same_answers(workshop, name):
    assert_as_recorded(workshop, name)


@slow
@pytest.mark.parametrize("name", THEIRS)
def test_with_lookup_and_changing_lengths(workshop, name):
    assert_the_same_when_tuned(workshop, name)


@slow
@pytest.mark.skipif(vendor.KEY != "ascend-0.13.0", reason="its option is tried on one package")
@pytest.mark.parametrize("is_patched", [True, False])
def test_a_seed_with_noise_that_is_drawn_early(workshop, monkeypatch, is_patched):
    pair = attentive(workshop, "llama")
    batches = {"": [Request(pair.prompts[0], {"temperature": 1.0, "seed": 1})]}
    options = {"additional_config": {"enable_async_exponential": True}}
    wanted = answers(pair, batches, draft=False, **options)[""]
    if not is_patched:
        switch_off_in_children("ascend-own-noise", monkeypatch)
    got = answers(pair, batches, draft=True, **options)[""]
    assert difference(batches[""], got, wanted) is None if is_patched else "shape" in got.error


@pytest.mark.measures
@pytest.mark.parametrize("name", THEIRS)
def test_measure(workshop, name, request):
    record(workshop, name, request.config.getoption("--record"))
