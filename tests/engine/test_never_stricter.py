"""What stock vLLM runs, we run, and ``check`` says what the launch will do."""

import json
import random
import shutil
import socket
from dataclasses import replace

import pytest
import torch

from eagle_patch.cli import main
from eagle_patch_reference.engine import launch
from support.capabilities import assert_right
from support.checkpoint_changes import CONTENTS, ENDINGS, LFS_POINTER
from support.checkpoints import DROP, read, with_draft, with_target
from support.interpreter import cli
from support.marks import slow
from support.target_cases import keyed


@pytest.fixture(scope="module")
def good(workshop):
    return workshop.keyed(workshop.target("llama"))


def changed(pair, seed):
    rng, pair = random.Random(seed), with_draft(pair)
    for name in rng.sample(sorted(CONTENTS), rng.randint(1, 3)):
        CONTENTS[name](pair.draft)
    ENDINGS[list(ENDINGS)[seed % len(ENDINGS)]](pair.draft)
    return pair


@pytest.mark.parametrize("seed", [*range(8), *(pytest.param(x, marks=slow) for x in range(8, 32))])
def test_a_changed_checkpoint(good, seed):
    pair = changed(good, seed)
    ours = launch(pair, patched=True)
    assert (main(["check", str(pair.target), str(pair.draft)]) == 0) == (ours.error is None)
    if ours.error is None:
        assert_right(ours, pair)
    else:
        assert not ours.began_loading, ours.log
        assert launch(pair, patched=False).error, ours.error


def assert_runs_and_check_agrees(pair):
    assert_right(launch(pair, patched=True), pair)
    assert main(["check", str(pair.target), str(pair.draft)]) == 0


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("hidden_size", 128.0),
        ("sliding_window", "none"),
        pytest.param("max_position_embeddings", 256.0, marks=slow),
        pytest.param("norm_output", "", marks=slow),
    ],
)
def test_a_config_with_odd_values(workshop, key, value):
    pair = keyed(workshop, "llama")
    assert_runs_and_check_agrees(with_draft(pair, config={key: value}))


def test_a_head_whose_tensors_are_named_as_a_whole_models(workshop):
    pair = keyed(workshop, "llama")
    own = {k: v for k, v in read(pair.draft)[1].items() if "." in k and "lm_head" not in k}
    renamed = dict.fromkeys(own, DROP) | {f"model.{k}": v.clone() for k, v in own.items()}
    assert_runs_and_check_agrees(with_draft(pair, tensors=renamed))


def test_a_head_for_the_first_tokens(workshop):
    pair = keyed(workshop, "llama", draft_vocab_size=512)
    rows = read(pair.draft)[1]["lm_head.weight"][:256].clone()
    changes = {"d2t": DROP, "t2d": DROP, "lm_head.weight": rows}
    outcome = launch(
        with_draft(pair, config={"draft_vocab_size": 256}, tensors=changes), patched=True
    )
    assert outcome.error is None, outcome.log
    assert outcome.value.completions == pair.completions and "has no d2t" in outcome.log
    assert 0 < outcome.value.counts[1][0] < outcome.value.counts[0]


def test_a_head_that_lacks_a_tensor_is_refused_although_stock_vllm_starts(good):
    pair = with_draft(good, tensors={"layers.0.mlp.down_proj.weight": DROP})
    assert "lacks layers.0.mlp.down_proj.weight" in launch(pair, patched=True).error


@pytest.mark.parametrize("ending", ["an LFS pointer", "an edited size"])
def test_dummy_weights_need_no_files(good, ending):
    pair = with_draft(good)
    ENDINGS[ending](pair.draft)
    outcome = launch(pair, patched=True, load_format="dummy")
    assert outcome.error is None, outcome.log
    assert outcome.value.counts[0] > 0


def test_the_load_format_chooses_the_file(good):
    pair = with_target(with_draft(good))
    for folder in (pair.target, pair.draft):
        torch.save({k: v.clone() for k, v in read(folder)[1].items()}, folder / "model.pt")
        (folder / "model.safetensors").write_bytes(LFS_POINTER)
    assert_right(launch(pair, patched=True, load_format="pt"), pair)


def test_a_redirected_path(good, tmp_path):
    table, alias = tmp_path / "redirect.json", tmp_path / "elsewhere"
    table.write_text(json.dumps({str(alias): str(good.draft)}))
    env = {"VLLM_MODEL_REDIRECT_PATH": str(table)}
    assert_right(launch(replace(good, draft=alias), patched=True, env=env), good)


def test_a_cached_head_needs_no_hub(good, tmp_path):
    """The Hub's address is a loopback port on which nothing listens."""
    repository = tmp_path / "models--someone--head"
    shutil.copytree(good.draft, repository / "snapshots" / ("a" * 40))
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text("a" * 40)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        hub = f"http://127.0.0.1:{unused.getsockname()[1]}"
        env = {"HF_HUB_CACHE": str(tmp_path), "HF_ENDPOINT": hub, "HF_HUB_OFFLINE": "0"}
        report = json.loads(cli("check", good.target, "someone/head", "--json", env=env).stdout)
    assert (report["fits"], report["warnings"]) == (True, [])
