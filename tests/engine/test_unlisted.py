"""Builds that the matrix does not list: other version numbers, forks and the V0 engine."""

import json
from dataclasses import replace
from functools import partial

import pytest

from eagle_patch_reference import release as reference
from eagle_patch_reference.engine import arguments, launch, with_graphs
from eagle_patch_reference.process import Outcome
from support import fork, interpreter, release
from support.capabilities import assert_right
from support.cases import CAPABILITIES
from support.marks import slow
from support.release import INSTALL

UNTESTED = "eagle-patch was not tested on"
MAJOR, MINOR = INSTALL.release.release[:2]


@pytest.fixture(scope="module")
def pair(workshop):
    """No release runs this one without the patches."""
    return CAPABILITIES["eagle1-qwen2"].build(workshop)


def call_it(version):
    import eagle_patch
    from eagle_patch.runtime.process import REGISTRY

    eagle_patch.deactivate()
    REGISTRY.install = replace(REGISTRY.install, version=version)
    eagle_patch.activate()


@pytest.mark.parametrize(
    ("version", "warnings"),
    [
        (f"{INSTALL.release}+cpu", 0),
        (f"{INSTALL.release}+empty", 0),
        (f"{INSTALL.release}.9", 1),
        (f"{INSTALL.release}rc2", 1),
        (f"{MAJOR}.{MINOR + 1}.0.dev7+g1234567", 1),
        ("0.1.dev1+g1234567", 1),
        ("", 1),
    ],
)
def test_it_works_and_says_once_if_it_is_untested(pair, version, warnings):
    outcome = launch(pair, patched=True, prepare=partial(call_it, version))
    assert_right(outcome, pair)
    assert outcome.log.count(UNTESTED) == warnings


@pytest.mark.skipif(release.before("0.35.0"), reason="needs the newest release's code")
def test_a_newer_release(pair):
    outcome = launch(pair, patched=True, prepare=partial(call_it, "0.99.0"))
    assert_right(outcome, pair)
    assert outcome.log.count(f"{UNTESTED} vLLM 0.99.0") == 1


@pytest.mark.skipif(not release.before("0.10.2"), reason="needs the oldest releases' code")
def test_an_older_release(pair):
    outcome = launch(pair, patched=True, prepare=partial(call_it, "0.9.2"))
    assert_right(outcome, pair)
    assert outcome.log.count(f"{UNTESTED} vLLM 0.9.2") == 1


def without_tags():
    import vllm

    vllm.__version__, vllm.__version_tuple__ = "0.1.dev1+g1234567", (0, 1, "dev1")
    call_it(vllm.__version__)


def test_the_reference_platform_takes_a_clone_without_tags_for_what_it_is(pair):
    for version in reference._NEW_FILES:
        assert reference.is_before(version) == release.before(version)
    outcome = launch(pair, patched=True, prepare=without_tags, **with_graphs())
    assert_right(outcome, pair)
    assert outcome.replayed == release.REPLAYED


def test_the_v0_engine(pair):
    outcome = launch(pair, patched=True, env={"VLLM_USE_V1": "0"})
    if release.before("0.11.1"):
        assert "EAGLE needs the V1 engine" in outcome.error
        assert not outcome.began_loading
    else:  # V0 has gone, and a variable left over from it means nothing
        assert_right(outcome, pair)


@slow
@pytest.mark.parametrize(
    ("path", "method", "patch"),
    [
        ("model_executor/models/registry.py", "register_model", "eagle-qwen2"),
        (fork.LOADER, "load_model", "worker-check"),
    ],
)
def test_a_fork_that_renamed_a_method_stops_a_launch_that_needs_it(
    pair, tmp_path, path, method, patch
):
    copy = fork.edited(tmp_path, path, f"def {method}(", f"def {method}_renamed(")
    work = json.dumps([arguments(pair), pair.prompts, 1, "1"])
    env = {"PYTHONPATH": f"{copy}:{interpreter.TESTS}"}
    process = interpreter.run("-m", "support.script", work, env=env, check=False)
    outcome = Outcome(None, process.stdout + process.stderr)
    for part in (repr(patch), str(INSTALL), f"{method} is missing", "EAGLE_PATCH=0"):
        assert part in outcome.error
    assert not outcome.began_loading
    report = json.loads(interpreter.cli("check", pair.target, pair.draft, "--json", env=env).stdout)
    assert (report["fits"], set(report["codes"])) == (False, {"patch-failed"})
    assert any(repr(patch) in problem for problem in report["problems"])


def misdirect_the_launch_check():
    import eagle_patch
    from eagle_patch.runtime.process import PATCHES

    eagle_patch.deactivate()
    (hook,) = next(patch.hooks for patch in PATCHES if patch.name == "launch-check")
    vars(hook)["where"] += "_as_it_was"
    eagle_patch.activate()


def test_a_launch_stops_if_it_cannot_be_checked(workshop):
    pair = CAPABILITIES["three-draft-tokens"].build(workshop)
    outcome = launch(pair, patched=True, prepare=misdirect_the_launch_check)
    assert "needs the patch 'launch-check'" in str(outcome.error)
    assert not outcome.began_loading
