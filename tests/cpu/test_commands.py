"""``verify`` and ``bench`` take the CPU build for the real device that it is."""

import json

import pytest

from eagle_patch_reference.models.tokenizer import word_tokenizer
from support.checkpoints import with_target
from support.cpu_build import IS_REAL
from support.interpreter import cli
from support.marks import slow
from support.target_cases import attentive

pytestmark = pytest.mark.skipif(not IS_REAL, reason="the stand-in needs options of its own")


def test_verify():
    process = cli(
        "verify", "--json", "--enforce-eager", "--only", "eagle1-qwen2", "eagle3-deepseek"
    )
    report = json.loads(process.stdout)
    assert (report["host"]["platform"], report["host"]["is_fallback"]) == ("CpuPlatform", False)
    latent, dense = report["checks"]
    assert (latent["result"], dense["result"], report["passed"]) == ("skipped", "pass", True)
    assert "cannot run this target even without a head" in latent["reason"]


@slow
def test_bench(workshop, tmp_path):
    pair, prompts = with_target(attentive(workshop, "qwen2")), tmp_path / "prompts.txt"
    word_tokenizer().save_pretrained(pair.target)
    prompts.write_text("\n".join(" ".join(map(str, prompt)) for prompt in pair.prompts))
    options = "--speculative-tokens 3 --max-tokens 16 --json --enforce-eager --max-model-len 128"
    process = cli(
        "bench", *map(str, (pair.target, pair.draft, "--prompts", prompts)), *options.split()
    )
    assert process.returncode == 0, process.stderr
    report = json.loads(process.stdout)
    assert (report["host"]["platform"], report["host"]["is_fallback"]) == ("CpuPlatform", False)
    assert report["runs"][0]["tokens_per_step"] > 1.5
