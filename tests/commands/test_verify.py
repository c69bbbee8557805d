"""``eagle-patch verify``, and that its checks can fail."""

import json
import re

from eagle_patch.backends import register_backend
from eagle_patch.cli.verify import tiny_pairs
from eagle_patch.cli.verify.checks import CHECKS
from eagle_patch_reference.engine import launch
from support import release
from support.backend_scenarios import Vandal
from support.compiling import DYNAMO
from support.interpreter import cli, on_a_terminal
from support.marks import needs, slow

#: The matrix's names for the checks that some releases are refused.
REFUSABLE = {
    "eagle3-deepseek": "eagle3-deepseek-v3",
    "three-draft-tokens": "eagle3-deepseek-v3",
    "pipeline": "pipeline-deepseek",
}


@slow
def test_every_check(bare):
    process = cli("verify", "--json", env={"VLLM_API_KEY": "hunter2", "VLLM_NO_DEPRECATION": "1"})
    assert (process.returncode, process.stderr) == (0, ""), process.stdout
    report = json.loads(process.stdout)
    refused = {name for name, x in REFUSABLE.items() if release.cell(x).result == "refused"}
    results = {check["name"]: check["result"] for check in report["checks"]}
    assert results == {name: "skipped" if name in refused else "pass" for name in CHECKS}
    launched = [c for c in report["checks"] if c["result"] == "pass" and CHECKS[c["name"]].build]
    assert {"emulated graphs" in check["reason"] for check in launched} == {bool(release.REPLAYED)}
    assert report["passed"] and report["host"]["is_fallback"]
    assert report["vllm"] == release.INSTALL.version
    assert "torch" in report["packages"] and "VLLM_NO_DEPRECATION" in report["variables"]
    assert "hunter2" not in process.stdout


@slow
def test_stock_vllm_fails_and_a_terminal_gets_progress_and_colour(bare):
    only = "--only", "eagle1-qwen2", "layout-specforge"
    code, screen = on_a_terminal("verify", *only, env={"EAGLE_PATCH": "0"})
    assert code == 1
    assert "[2/2]" in screen and screen.count("\033[31mfail\033[0m") == 2
    assert "0 passed, 2 failed" in screen and "without the patches" in screen


@slow
def test_a_platform_plugin_is_used_as_it_is_and_compiled(tmp_path):
    options = "--only", "edge-ids", "--compilation-config", json.dumps(DYNAMO)
    process = cli("verify", *options, env={"VLLM_CACHE_ROOT": str(tmp_path)})
    assert process.returncode == 0, process.stdout + process.stderr
    assert "on ReferencePlatform (cpu)" in process.stdout
    assert "\033" not in process.stdout + process.stderr
    assert list(tmp_path.rglob("computation_graph.py"))


@slow
def test_it_does_not_pass_if_no_engine_could_run(bare):
    process = cli("verify", "--only", "eagle3-qwen2", "next-token-op", "--max-model-len=99999")
    assert process.returncode == 1
    assert "skipped  stock vLLM fails even without a draft" in process.stdout


def test_the_report_of_a_failed_launch_can_be_published(bare, tmp_path):
    env = {
        "VLLM_AUTH": "s3cr3t-one",
        "VLLM_S3_CREDENTIALS": "s3cr3t-two",
        "VLLM_S3CR3T_PORT": "tcp://s3cr3t.invalid:80",
        "VLLM_CONFIG_ROOT": str(tmp_path / "s3cr3t"),
        "VLLM_LOGGING_LEVEL": "INFO",
    }
    options = "--hf-token", "s3cr3t-three", f"--download-dir={tmp_path}", "--max-model-len=99999"
    process = cli("verify", "--json", "--only", "eagle3-qwen2", *options, env=env)
    report = json.loads(process.stdout)
    (check,) = report["checks"]
    assert "99999" in check["reason"] and 'File "vllm/engine/arg_utils.py"' in check["log"]
    assert "s3cr3t" not in process.stdout.lower()
    assert re.findall(r"""[\s'"=]/\w+/|://""", process.stdout) == []
    assert report["variables"]["VLLM_LOGGING_LEVEL"] == "INFO"
    assert "EAGLE_PATCH" not in report["variables"]


def test_an_error_in_place_of_the_report_can_be_published(bare):
    process = cli("verify", "--json", "--hf-tokken", "s3cr3t")
    assert process.returncode == 2 and "--hf-tokken <hidden>" in process.stderr


@slow
def test_a_mistyped_option(bare):
    process = cli("verify", "--dtypo", "half")
    assert process.returncode == 2
    assert "unrecognized arguments: --dtypo half" in process.stderr
    assert "Traceback" not in process.stderr


@slow
@needs("0.13.0", "0.14.0")
def test_the_soak_finds_that_stock_vllm_dies_of_an_option(bare):
    process = cli("verify", "--only", "soak", env={"EAGLE_PATCH": "0"})
    assert process.returncode == 1
    assert "soak  fail  RuntimeError: repeats must have the same size" in process.stdout


def break_the_drafts_attention():
    register_backend(Vandal())


def test_the_pairs_notice_wrong_states_and_wrong_attention(workshop):
    for pair, fault in (
        (tiny_pairs.keyed(workshop, "qwen2"), {"env": {"EAGLE_PATCH_AUX_LAYERS": "2,4,6"}}),
        (tiny_pairs.attentive(workshop, "qwen2"), {"prepare": break_the_drafts_attention}),
    ):
        outcome = launch(pair, patched=True, dtype="bfloat16", **fault)
        assert outcome.error is None, outcome.log
        assert outcome.value.completions == pair.completions
        assert outcome.value.counts[0] > 1.2 * pair.counts[0], "it should take more steps"
