"""One suite for every patch, on the real vLLM."""

import json

import pytest

from support import lifecycle
from support.interpreter import cli, evaluate
from support.marks import every_release, slow
from support.records import EXPECTED, after_vllm
from support.release import INSTALL


def test_import_before_vllm():
    code = """
        import eagle_patch
        from support import lifecycle
        lifecycle.import_targets()
        result = lifecycle.states()
    """
    assert evaluate(code) == EXPECTED


@every_release
def test_activating_twice_wraps_once_and_undo_restores_every_target():
    assert after_vllm(lifecycle.cycle) == EXPECTED


@pytest.mark.parametrize("scenario", [lifecycle.undo_under_wrapt, lifecycle.undo_under_closure])
def test_undo_under_another_wrapper(scenario):
    assert after_vllm(scenario) > 0


@pytest.mark.parametrize(
    "scenario", [lifecycle.undo_after_races, lifecycle.undo_after_reloading_the_package]
)
def test_deactivating_leaves_nothing(scenario):
    assert after_vllm(scenario) == {"inactive"}


@every_release
def test_no_function_has_two_of_our_wrappers():
    counts = after_vllm(lifecycle.wrappers_by_function)
    assert counts["vllm.model_executor.model_loader.base_loader:BaseModelLoader.load_model"] == 1
    assert set(counts.values()) == {1}


def test_installing_and_the_reference_platform_activate_nothing():
    code = """
        import sys
        from vllm.platforms import current_platform
        from vllm.plugins import load_general_plugins
        load_general_plugins()
        result = type(current_platform).__name__, "eagle_patch" in sys.modules
    """
    assert evaluate(code) == ["ReferencePlatform", False]


@slow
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


@slow
def test_a_missing_function_is_never_taken_for_a_fix():
    assert after_vllm(lifecycle.without_each_target) == []
