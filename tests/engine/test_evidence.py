"""Every patch is needed by a test, and every patch of a model or a stage is run with graphs.

The first also shows when vLLM has fixed a problem for which the patch's record has no probe.
"""

import inspect
import pkgutil

import pytest

from eagle_patch.patches import heads, pipeline, targets
from eagle_patch.runtime.process import PATCHES
from eagle_patch_reference.engine import with_graphs
from support import release
from support.capabilities import assert_right
from support.cases import CAPABILITIES
from support.evidence import EVIDENCE
from support.marks import needs, slow
from support.records import EXPECTED
from support.switching_off import switch_off_in_children

NEEDED_HERE = [
    (name, evidence.tests)
    for name, found in EVIDENCE.items()
    for evidence in found
    if EXPECTED[name] == "applied" and release.within(evidence.since, evidence.until)
]
OF_MODELS = {patch.name for patch in (*targets.PATCHES, *heads.PATCHES, *pipeline.PATCHES)}
#: Those that the class's interface serves are among the matrix's own cases with graphs.
WITH_GRAPHS = {
    test
    for name, (test, *_) in NEEDED_HERE
    if name in OF_MODELS and isinstance(test, str) and not test.startswith("graphs-")
}


def test_every_patch_names_its_tests():
    assert EVIDENCE.keys() == {patch.name for patch in PATCHES}
    for test in (test for found in EVIDENCE.values() for x in found for test in x.tests):
        assert test in CAPABILITIES if isinstance(test, str) else pkgutil.resolve_name(test[0])


def passes(test, workshop):
    if isinstance(test, str):
        test = "engine.test_capabilities:test_capability", test
    function, parameters = pkgutil.resolve_name(test[0]), test[1:]
    takes_workshop = "workshop" in inspect.signature(function).parameters
    try:
        function(*[workshop] * takes_workshop, *parameters)
    except AssertionError:
        return False
    return True


@slow
@pytest.mark.parametrize(("name", "tests"), NEEDED_HERE, ids=[name for name, _ in NEEDED_HERE])
def test_a_test_fails_without_the_patch(workshop, monkeypatch, name, tests):
    for test in tests:
        pkgutil.resolve_name("engine.test_capabilities" if isinstance(test, str) else test[0])
    switch_off_in_children(name, monkeypatch)
    assert not all(passes(test, workshop) for test in tests)


@slow
@needs("0.10.1")
@pytest.mark.parametrize("name", sorted(WITH_GRAPHS))
def test_with_graphs(workshop, name):
    pair = CAPABILITIES[name].build(workshop)
    outcome = CAPABILITIES[name].launch(pair, patched=True, **with_graphs())
    assert_right(outcome, pair)
    assert outcome.replayed == release.REPLAYED
