"""``eagle-patch bench`` on a tiny pair. Its times are not judged."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from eagle_patch_reference.models.tokenizer import word_tokenizer
from support.checkpoints import with_draft, with_target
from support.interpreter import cli, run
from support.marks import slow

TRAINED_ON = [1, 3, 6]
SMALL = "--dtype", "float32", "--max-model-len", "128", "--max-num-seqs", "4"


pytestmark = pytest.mark.usefixtures("bare")


@pytest.fixture(scope="module")
def pair(workshop):
    """Its config has ids that are shifted already, which is not what eagle-patch assumes."""
    pair = workshop.keyed(workshop.target("deepseek_v3"), tuple(TRAINED_ON))
    nested = {"eagle_aux_hidden_state_layer_ids": TRAINED_ON}
    pair = with_target(with_draft(pair, config={"eagle_config": nested}))
    word_tokenizer().save_pretrained(pair.target)
    lines = (" ".join(map(str, prompt)) for prompt in pair.prompts)
    (pair.target / "prompts.txt").write_text("\n".join(lines))
    return pair


def bench(pair, *options):
    workload = "--prompts", pair.target / "prompts.txt", "--max-tokens", len(pair.completions[0])
    return list(map(str, ["bench", pair.target, pair.draft, *workload, *SMALL, *options]))


def test_it_counts_and_finds_the_ids_that_the_head_was_trained_on(pair):
    process = cli(*bench(pair, "--speculative-tokens=2,1", "--batch-size=3", "--json"))
    assert (process.returncode, process.stderr) == (0, "")
    report = json.loads(process.stdout)
    assert report["aux_layers"]["trained_on"] == TRAINED_ON
    assert [(x["ids"], x["tokens_per_step"]) for x in report["aux_layers"]["readings"]] == [
        ([2, 4, 7], pytest.approx(1, abs=0.3)),
        (TRAINED_ON, 2),
    ]
    one, two = report["runs"]
    assert (one["drafts"], one["acceptance"]) == (pair.counts[0], [1])
    assert (two["speculative_tokens"], len(two["acceptance"])) == (2, 2)
    assert one["same_outputs"] == two["same_outputs"] == len(pair.prompts)
    assert one["speed_up"] == one["tokens_per_second"] / report["plain_tokens_per_second"]


def test_a_sweep_takes_two_launches_and_is_drawn(pair, tmp_path):
    script = (
        "from eagle_patch.cli.bench.sweep import _Launches as x; run = x._run; import sys;"
        "x._run = lambda *a: print('launch', file=sys.stderr) or run(*a);"
        "from eagle_patch.cli import main; sys.exit(main())"
    )
    options = "--speculative-tokens=1,2", "--batch-size=4,1", "--temperature=0.01", "--json"
    words = bench(pair, *options, "--plot", tmp_path / "gain.svg")
    process = run("-c", script, *words, env={"EAGLE_PATCH_AUX_LAYERS": "1,3,6"}, check=False)
    assert (process.returncode, process.stderr.split()) == (0, ["launch"] * 2)
    report = json.loads(process.stdout)
    assert [load["batch_size"] for load in report["loads"]] == [1, 4]
    assert (report["batch_size"], report["runs"]) == (1, report["loads"][0]["runs"][1:])
    for load in report["loads"]:
        none, one, _ = load["runs"]
        assert (none["drafts"], none["tokens_per_step"], one["same_outputs"]) == (0, 1, None)
        assert one["tokens_per_step"] > 1.5 and load["auto"] and load["auto_with_lookup"]
        assert 0 < one["time_per_token"]["median_ms"] <= one["time_per_token"]["p99_ms"]
    assert "auto + lookup" in (tmp_path / "gain.svg").read_text()


@slow
def test_a_head_that_is_never_accepted_does_not_pay(pair):
    env = {"EAGLE_PATCH_AUX_LAYERS": "1,3,7"}
    process = cli(*bench(pair, "--speculative-tokens=1"), env=env)
    assert process.returncode == 0, process.stderr
    assert "0%" in process.stdout and "4 of 4" in process.stdout
    assert "Speculation does not pay" in process.stdout


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        pytest.param(["--max-model-len=32"], 2, "Prompt 4 has 41 tokens", marks=slow),
        (["--speculative-tokens=0"], 2, "not a whole number above 0"),
        (["--batch-size=1,5"], 2, "there are 4"),
        (["--temperature=nan"], 2, "not a number of 0 or more"),
        (["--plot=/no/such/gain.png"], 2, "Cannot write"),
        (["--plot=gain.txt"], 2, "End its name with"),
        (["--prompts=/no/such.txt"], 2, "No such file"),
        pytest.param(["--tensor-parallel-size=3"], 1, "Its log is in", marks=slow),
    ],
)
def test_bad_input(pair, tmp_path, options, code, message):
    process = cli(*bench(pair, *options), env={"TMPDIR": str(tmp_path.parent)})
    assert (process.returncode, process.stdout) == (code, "")
    assert message in process.stderr and "Traceback" not in process.stderr


def engines(processes):
    for process in processes:
        with suppress(psutil.Error):
            if "EngineCor" in process.name():
                yield process


@slow
@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_an_interrupted_run_leaves_no_process(pair, number, code):
    command = subprocess.Popen(
        [sys.executable, "-m", "eagle_patch.cli", *bench(pair)],
        env=os.environ | {"EAGLE_PATCH": "1"},
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A shell's background jobs inherit an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    family = []
    while not any(engines(family)):
        assert command.poll() is None, command.stderr.read()
        family = psutil.Process(command.pid).children(recursive=True)
        time.sleep(0.05)
    os.killpg(command.pid, number)  # as a terminal does
    assert command.wait(120) == code
    _, alive = psutil.wait_procs(family, timeout=30)
    assert [p for p in alive if p.status() != psutil.STATUS_ZOMBIE] == []
    assert b"Traceback" not in command.stderr.read()
