"""``eagle-patch train`` on a tiny DeepSeek, from the prompts to a head that an engine accepts."""

import fcntl
import json
import os
import shutil
import signal
import stat
import subprocess
import sys
import time

import pytest

from eagle_patch_reference.engine import launch
from scripts import environments
from support import release
from support.capabilities import assert_right
from support.checkpoints import read, with_draft
from support.draft_cases import official_qwen2
from support.interpreter import run
from support.marks import every_release, needs, slow
from support.quantisation import quantised
from support.target_cases import keyed
from support.training import (
    as_pair,
    assert_trained,
    assert_trains,
    command,
    learnable,
    prompt_lines,
    train,
)

pytestmark = pytest.mark.usefixtures("bare")


@pytest.fixture(scope="module")
def target(workshop):
    return learnable(workshop)


@pytest.fixture
def trained(workshop, target):
    """A finished training with its states, made once for all workers."""

    def training():
        folder = workshop.folder("training")
        folder.mkdir()
        process = train(*command(target.folder, folder, "--keep-states"))
        return folder, target.folder, assert_trained(process), process.stderr

    return workshop.once(training, (), {}, key=None)


@pytest.fixture
def recorded(trained, tmp_path):
    """The command, with all its answers there already."""
    shutil.copytree(trained[0] / "head.work", work := tmp_path / "head.work")
    next(work.glob("checkpoint-*")).unlink()
    return command(trained[1], tmp_path)


def weights(folder):
    return (folder / "head/model.safetensors").read_bytes()


def assert_refused(process, message):
    assert (process.returncode, process.stdout) == (2, ""), process.stderr
    assert message in process.stderr and "Traceback" not in process.stderr


@every_release
def test_the_states_are_the_targets_and_the_head_is_accepted_as_predicted(
    target, tmp_path, monkeypatch
):
    monkeypatch.undo()
    report = assert_trains(target, tmp_path)
    assert (report["prompts"], report["held_out_prompts"], report["rehearsed_prompts"]) == (
        18,
        2,
        0,
    )
    assert report["recommended"]["speculative_config"] == {"model": str(tmp_path / "head")}
    if not release.before("0.35.0"):
        pair = as_pair(target, tmp_path / "head")
        assert_right(launch(pair, patched=False), pair)


@slow
@pytest.mark.parametrize(
    ("family", "options", "env"),
    [
        pytest.param("qwen2", ["-tp", 2], {}, id="two ranks"),
        pytest.param("qwen2", ["-pp", 2], release.STAGED_RUNNER, id="two stages"),
        pytest.param("gpt2", [], {}, id="a probed target"),
        pytest.param("llama", ["--num-gpu-blocks-override", 8], {}, id="pre-emptions"),
        pytest.param("llama", [], release.RUNNERS.get("v1"), id="v1", marks=needs("0", "0.34.0")),
        pytest.param("llama", [], release.RUNNERS.get("v2"), id="v2", marks=needs("0.17.0")),
    ],
)
def test_other_launches(workshop, tmp_path, monkeypatch, family, options, env):
    monkeypatch.undo()
    assert_trains(learnable(workshop, family), tmp_path, *options, env=env)


def test_the_states_are_private_and_the_card_has_no_prompt_or_path(trained):
    folder, _, report, log = trained
    for path in (folder / "head.work", *(folder / "head.work").glob("*.*")):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path
    card = (folder / "head/README.md").read_text()
    assert "18 prompts: 432 tokens" in card and f"| 1.00 | {report['predicted']:.2f} |" in card
    assert not any(text in card for text in (*prompt_lines(20), str(folder.parent)))
    assert log.index("of disk") < log.index("Answering: 100%") < log.index("Training: 100%")


def test_the_disk_that_it_asks_for_is_enough(trained):
    folder, *_, log = trained
    asked = float(log.partition("needs up to ")[2].partition("MB")[0]) * 1e6
    checkpoint = next(folder.glob("head.work/checkpoint-*"))  # which is replaced by the next
    used = sum(x.stat().st_size for x in (*folder.glob("head*/**/*.*"), checkpoint))
    assert 0.7 * asked < used < 1.02 * asked


def fill_the_disk_for(path):
    """A write to /dev/full fails as one to a full disk does."""
    (partial := path.with_name(f".{path.name}.partial")).unlink(missing_ok=True)
    partial.symlink_to("/dev/full")


def test_answering_goes_on_after_a_kill_and_a_full_disk(trained, tmp_path):
    words, work = command(trained[1], tmp_path), tmp_path / "head.work"
    process = subprocess.Popen([sys.executable, "-m", "eagle_patch.cli", *words])
    while not (first := next(work.glob("answer-*"), None)):
        assert process.poll() is None
        time.sleep(0.01)
    process.kill()
    process.wait()
    written, everything = first.stat().st_mtime_ns, trained[0].glob("head.work/answer-*")
    missing = [work / x.name for x in everything if not (work / x.name).exists()]

    fill_the_disk_for(missing[0])
    assert_refused(train(*words), f"{missing[0]}: No space left on device")
    assert not missing[0].exists() and not (tmp_path / "head").exists()
    assert assert_trained(train(*words, "--keep-states"))["answer_tokens"] == 432
    assert first.stat().st_mtime_ns == written


def test_training_goes_on_to_the_same_head_after_a_full_disk_and_a_kill(
    trained, recorded, tmp_path
):
    checkpoint = tmp_path / "head.work" / next(trained[0].glob("head.work/checkpoint-*")).name
    fill_the_disk_for(checkpoint)
    assert_refused(train(*recorded), f"{checkpoint}: No space left on device")

    in_the_fourth_step = (
        "import os, torch; from eagle_patch.training import loop; loop.CHECKPOINT_SECONDS = 0\n"
        "clip, calls = torch.nn.utils.clip_grad_norm_, iter(range(9))\n"
        "def clip_or_die(*a): clip(*a) if next(calls) < 3 else os.kill(os.getpid(), 9)\n"
        "torch.nn.utils.clip_grad_norm_ = clip_or_die"
    )
    assert train(*recorded, first=in_the_fourth_step).returncode == -signal.SIGKILL
    assert not (tmp_path / "head").exists()

    assert_trained(process := train(*recorded))
    assert "| 3/108 " in process.stderr and "Answering" not in process.stderr
    assert weights(tmp_path) == weights(trained[0])
    assert sorted(x.name for x in tmp_path.iterdir()) == ["head", "prompts.txt"]


def test_with_too_little_disk_it_starts_no_engine(target, tmp_path):
    nearly_full = (
        "import shutil, types; shutil.disk_usage = lambda _: types.SimpleNamespace(free=10**6)"
    )
    process = train(*command(target.folder, tmp_path), first=nearly_full)
    assert_refused(process, "and 1.00MB is free")
    assert "Answering" not in process.stderr


def test_two_processes_share_the_training(recorded, trained, tmp_path):
    next(tmp_path.glob("head.work/answer-*")).unlink()  # so that an engine starts under torchrun
    torchrun = "torch.distributed.run", "--nproc-per-node=2", "--rdzv-endpoint=127.0.0.1:0"
    on_loopback = "--rdzv-backend=c10d", "--local-addr=127.0.0.1"
    process = run("-m", *torchrun, *on_loopback, "-m", "eagle_patch.cli", *recorded, check=False)
    assert_trained(process)
    assert "| 54/54 " in process.stderr and weights(tmp_path) != weights(trained[0])


def test_an_adapted_head_is_measured_against_the_old_one(trained, tmp_path):
    folder, target, earlier, _ = trained
    process = train(*command(target, tmp_path, "--from", folder / "head", "--epochs", 12))
    report = assert_trained(process)
    assert report["before"] == earlier["after"] and report["rehearsed_prompts"] > 0
    assert report["after"]["held_out"] > report["before"]["held_out"]


@slow
def test_training_in_bfloat16(recorded):
    """As on an accelerator, whatever this processor has."""
    forcing = "from eagle_patch.training import loop; loop._has_bfloat16 = lambda device: True"
    assert_trained(train(*recorded, first=forcing))


@slow
@needs("0.10.2", "0.11.1")
def test_a_target_for_which_speculation_is_switched_off(workshop, tmp_path):
    words = command(learnable(workshop, "qwen3_next").folder, tmp_path, "--dtype", "float16")
    assert_refused(train(*words), "Speculation is switched off")


def test_a_head_that_is_no_better_exits_with_1(trained, tmp_path):
    standing_still = "from eagle_patch.training import job; job._RATE_WHEN_ADAPTING = 0"
    words = command(trained[1], tmp_path, "--from", trained[0] / "head")
    process = train(*(x for x in words if x != "--json"), first=standing_still)
    assert process.returncode == 1, process.stderr
    assert "is no better than the one that it was adapted from" in process.stdout
    assert "vllm serve" not in process.stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "has no prompts"), ("1 2 3\n", "Give more"), ("1 2 3\r\n\r\n1 2 3", "Give more")],
)
def test_too_few_prompts(target, tmp_path, text, message):
    words = command(target.folder, tmp_path)
    (tmp_path / "prompts.txt").write_text(text)
    assert_refused(train(*words), message)
    assert [x.name for x in tmp_path.iterdir()] == ["prompts.txt"]


def test_heads_that_cannot_be_adapted(workshop, tmp_path):
    pair, eagle1 = keyed(workshop, "llama"), official_qwen2(workshop)
    narrow = with_draft(pair, config={"target_hidden_size": 64})
    for target, head, message in (
        (pair.target, narrow.draft, "It was trained for another target"),
        (eagle1.target, eagle1.draft, "only EAGLE-3 heads are trained"),
        (pair.target, quantised(pair.draft), "is quantised"),
        (pair.target, tmp_path / "none", "no such folder"),
    ):
        assert_refused(train(*command(target, tmp_path, "--from", head)), message)
    assert [x.name for x in tmp_path.iterdir()] == ["prompts.txt"]


@pytest.mark.parametrize(
    ("name", "message"), [("head", "never overwritten"), ("head.work", "other files")]
)
def test_the_users_files_are_left_alone(target, tmp_path, name, message):
    (tmp_path / name).mkdir()
    (own := tmp_path / name / "model.safetensors").write_text("mine")
    assert_refused(train(*command(target.folder, tmp_path)), message)
    assert [*own.parent.iterdir()] == [own] and own.read_text() == "mine"


def test_states_from_other_settings_or_in_use_are_left_alone(recorded, tmp_path):
    assert_refused(train(*recorded, "--max-tokens", 9), "has states for --max-tokens 24")
    fcntl.flock(lock := os.open(tmp_path / "head.work", os.O_RDONLY), fcntl.LOCK_EX)
    assert_refused(train(*recorded), "Another training is using")
    os.close(lock)
    assert len([*tmp_path.glob("head.work/answer-*")]) == 20


@slow
@needs("0.13.0")
def test_speculators_loads_the_head(workshop, tmp_path):
    """With a pruned vocabulary, and with nothing of ours in its environment."""
    target = learnable(workshop, "llama")
    pruning = "from eagle_patch.training import vocabulary as x; x._FEWEST, x._COVERED = 1, 0.9"
    report = assert_trained(train(*command(target.folder, tmp_path), first=pruning))
    script = (
        "import json, sys; from speculators import SpeculatorModel\n"
        "model = SpeculatorModel.from_pretrained(sys.argv[1])\n"
        "print(json.dumps({k: float(v.double().sum()) for k, v in model.state_dict().items()}))"
    )
    python, env = environments.trainers() / "python", {"HF_HUB_OFFLINE": "1"}
    loaded = json.loads(
        run("-c", script, tmp_path / "head", python=python, env=env).stdout.splitlines()[-1]
    )
    saved = {name: float(x.double().sum()) for name, x in read(tmp_path / "head")[1].items()}
    assert report["vocabulary"] < 12 and "d2t" in saved
    assert {name: loaded[name] for name in saved} == pytest.approx(saved)
    assert loaded["embed_tokens.weight"] == pytest.approx(
        float(target.trace.embedding.sum()), rel=1e-4
    )
