"""The patches reach every process of a launch, or the launch stops."""

import json
import pickle

import pytest

import eagle_patch
from eagle_patch_reference.engine import arguments, launch
from eagle_patch_reference.models.tokenizer import word_tokenizer
from eagle_patch_reference.process import Outcome
from eagle_patch_reference.server import serve
from support import interpreter
from support.capabilities import assert_right
from support.cases import CAPABILITIES
from support.marks import slow
from support.release import INSTALL
from support.target_cases import EDGE_IDS, keyed

#: As a backend sets it: to its own name, which shuts out our entry point.
BACKEND_ONLY = {"VLLM_PLUGINS": "eagle_patch_reference"}
SPAWN = {"VLLM_WORKER_MULTIPROC_METHOD": "spawn"}


@pytest.fixture(scope="module")
def pair(workshop):
    """Stock vLLM fails on this one in every release."""
    return keyed(workshop, "deepseek_v3", EDGE_IDS)


def run_script(pair, worker_setting, **options):
    work = [arguments(pair, **options), pair.prompts, len(pair.completions[0]), worker_setting]
    return interpreter.run(
        "-m", "support.script", json.dumps(work), env=SPAWN | BACKEND_ONLY, check=False
    )


@slow
def test_spawned_engine_and_worker_without_the_variable_or_the_entry_point(pair):
    process = run_script(pair, None, distributed_executor_backend="mp")
    assert process.returncode == 0, process.stdout + process.stderr
    assert interpreter.reported(process) == [pair.completions, list(pair.counts)]


@slow
def test_an_unpatched_worker_stops_the_launch(pair):
    process = run_script(pair, "0")
    assert process.returncode != 0
    assert "This worker is not patched, because it has EAGLE_PATCH=0" in process.stderr
    assert not Outcome(None, process.stdout + process.stderr).began_loading


def test_a_worker_of_another_version_refuses_the_config(monkeypatch):
    from eagle_patch.launch.manifest import _manifest

    sent = pickle.dumps(_manifest("", None))
    monkeypatch.setattr(eagle_patch, "__version__", "99")
    with pytest.raises(eagle_patch.EaglePatchError, match="has eagle-patch 99 and its front end"):
        pickle.loads(sent)


def test_forked_worker(pair):
    assert_right(launch(pair, patched=True, distributed_executor_backend="mp"), pair)


def test_vllm_serve_with_only_the_variable(pair, tmp_path):
    options = arguments(pair)
    command = [options["model"], "--speculative-config", json.dumps(options["speculative_config"])]
    command += ["--enforce-eager", "--dtype=float32", "--max-model-len=128", "--max-num-seqs=4"]
    word_tokenizer().save_pretrained(tmp_path / "tokenizer")
    command += ["--tokenizer", str(tmp_path / "tokenizer")]
    request = {"prompt": pair.prompts, "temperature": 0, "max_tokens": len(pair.completions[0])}
    with serve(command, {"EAGLE_PATCH": "1"} | BACKEND_ONLY, tmp_path / "log") as server:
        choices = server.post("/v1/completions", request)["choices"]
        assert [list(map(int, choice["text"].split())) for choice in choices] == pair.completions
        assert server.counts() == (pair.counts[0], *pair.counts[1])


def break_a_target():
    """As a fork might: the registry's method goes by another name."""
    from vllm.model_executor.models.registry import _ModelRegistry

    del _ModelRegistry.register_model


def test_only_a_launch_that_needs_a_failed_patch_is_stopped(workshop, pair):
    needing = CAPABILITIES["eagle1-qwen2"].build(workshop)
    outcome = launch(needing, patched=True, prepare=break_a_target)
    for part in ("'eagle-qwen2'", str(INSTALL), "register_model is missing", "EAGLE_PATCH=0"):
        assert part in outcome.error
    assert not outcome.began_loading
    assert_right(launch(pair, patched=True, prepare=break_a_target), pair)
