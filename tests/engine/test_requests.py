"""A request gives the same result with a draft as without. With ``--record``, it is measured."""

import pytest

from eagle_patch_reference.engine import launch
from support import release, request_inputs
from support.draft_cases import qwen2_eagle
from support.marks import every_release, needs, slow
from support.request_cases import CASES, WITHOUT_A_CASE
from support.request_launches import LAUNCHES, assert_as_recorded, record


@every_release
def test_every_field_has_a_case(workshop):
    covered = set(WITHOUT_A_CASE).union(*(case.fields for case in CASES.values()))
    assert request_inputs.fields(workshop) - covered == set()


@slow
@pytest.mark.parametrize("name", LAUNCHES)
def test_the_same_answers(workshop, name, only=None):
    assert_as_recorded(workshop, name, only)


@pytest.mark.measures
@pytest.mark.parametrize("name", LAUNCHES)
def test_measure(workshop, name, request):
    record(workshop, name, request.config.getoption("--record"))


@needs("0.12.0", until="0.16.0")
def test_the_scheduling_that_would_end_the_engine_is_refused(workshop):
    options = {"env": release.RUNNERS["v2"], "async_scheduling": False}
    outcome = launch(qwen2_eagle(workshop), patched=True, **options)
    assert "can speculate only with asynchronous scheduling" in str(outcome.error)
    assert not outcome.began_loading
