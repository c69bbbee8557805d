"""With a plugin that has no adapter, the worker finds out which patches it passes through."""

import re
from functools import partial

import pytest

from eagle_patch_reference.engine import launch
from support import plugins, release
from support.capabilities import assert_right
from support.marks import every_release, needs, slow
from support.target_cases import keyed


def said(outcome):
    """The patches in effect, and those that are lost."""
    [active] = re.findall(r"is active for this launch: (.*)\.", outcome.log)
    lost = re.findall("needs the patch '(.*?)'", outcome.log)
    assert len(lost) == len(set(lost))
    return set(active.split(", ")), set(lost)


def launch_with(workshop, habit):
    pair, runner = keyed(workshop, "llama"), release.RUNNERS["v1"]
    outcome = launch(pair, patched=True, prepare=partial(plugins.drafter, habit), env=runner)
    assert_right(outcome, pair)
    return outcome


@needs("0", "0.34.0")
def test_a_drafter_that_calls_up_loses_nothing(workshop):
    active, lost = said(launch_with(workshop, "calls up"))
    assert "backends" in active and not lost


@every_release
@needs("0", "0.34.0")
def test_a_drafter_with_its_own_loop_is_warned_of_once(workshop):
    outcome = launch_with(workshop, "has its own")
    assert "is active for this launch" in outcome.log
    active, lost = said(outcome)
    assert lost == {"backends"} and not active & lost


@needs("0.11.1", "0.30.0")
def test_a_launch_stops_if_its_output_could_be_wrong(workshop):
    pair, prepare = keyed(workshop, "llama"), plugins.runner_that_loads_by_itself
    outcome = launch(
        pair, patched=True, prepare=prepare, pipeline_parallel_size=2, env=release.STAGED_RUNNER
    )
    assert "'pipeline-v1'" in outcome.error and "wrong answers" in outcome.error


@needs("0.10.1")
@pytest.mark.parametrize("hands_over", [False, pytest.param(True, marks=slow)])
def test_a_plugins_loader_gets_the_patches(workshop, hands_over):
    pair = keyed(workshop, "mixtral", (0, 3, 8))
    prepare = partial(plugins.loader, hands_over)
    assert_right(launch(pair, patched=True, prepare=prepare, load_format="own"), pair)
