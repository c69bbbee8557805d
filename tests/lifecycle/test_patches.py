"""One suite for every patch, on the real vLLM."""

import json

import pytest

from eagle_patch.patches.catalogue import PATCHES
from eagle_patch_reference.engine import in_child
from support import lifecycle
from support.interpreter import cli, evaluate
from support.release import INSTALL


def expected_state(patch):
    if patch.predates(INSTALL.release):
        return "native"
    return "not needed" if patch.postdates(INSTALL.release) else "applied"


EXPECTED = {patch.name: expected_state(patch) for patch in PATCHES}


def after_vllm(scenario):
    outcome = in_child(scenario, env={"EAGLE_PATCH": ""})
    assert outcome.error is None, outcome.log
    return outcome.value


def test_import_before_vllm():
    code = """
        import eagle_patch
        from support import lifecycle
        lifecycle.import_targets()
        result = lifecycle.states()
    """
    assert evaluate(code) == EXPECTED


def test_import_after_vllm():
    assert after_vllm(lifecycle.activate_late) == EXPECTED


def test_the_code_alone_finds_the_same_gaps_as_the_version():
    applied = {name for name, state in EXPECTED.items() if state == "applied"}
    states = after_vllm(lifecycle.activate_without_a_version)
    assert {name for name, state in states.items() if state == "applied"} == applied
    assert "failed" not in states.values()


def test_activating_twice_wraps_once_and_undo_restores_every_target():
    assert after_vllm(lifecycle.cycle) == EXPECTED


@pytest.mark.parametrize("scenario", [lifecycle.undo_under_wrapt, lifecycle.undo_under_closure])
def test_undo_under_another_wrapper(scenario):
    assert after_vllm(scenario) > 0


def test_installing_and_the_reference_platform_activate_nothing():
    code = """
        import sys
        from vllm.platforms import current_platform
        from vllm.plugins import load_general_plugins
        load_general_plugins()
        result = type(current_platform).__name__, "eagle_patch" in sys.modules
    """
    assert evaluate(code) == ["ReferencePlatform", False]


def test_the_registrys_subprocess_is_patched_despite_vllm_plugins():
    code = """
        import eagle_patch
        from vllm.model_executor.models import registry
        def is_registered():
            from vllm import ModelRegistry
            return "EagleQwen2ForCausalLM" in ModelRegistry.get_supported_archs()
        result = registry._run_in_subprocess(is_registered)
    """
    assert evaluate(code, env={"VLLM_PLUGINS": "eagle_patch_reference"}) is True


def test_models_satisfy_the_releases_protocol():
    assert all(after_vllm(lifecycle.supports_eagle3))


def test_status_command():
    result = cli("status", "--json")
    report = json.loads(result.stdout)
    assert (result.returncode, report["vllm"], report["tested"]) == (0, INSTALL.version, True)
    assert {patch["name"]: patch["state"] for patch in report["patches"]} == EXPECTED
    assert all(patch["reason"] for patch in report["patches"])
