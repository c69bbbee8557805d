"""What ``bench`` reads and concludes, and that the command starts without the heavy imports."""

import json
import shlex
from contextlib import nullcontext
from dataclasses import replace

import pytest

from eagle_patch import EaglePatchError
from eagle_patch.cli.bench import advice, prompts, sweep, table
from eagle_patch.cli.bench.timing import AUTO, AUTO_WITH_LOOKUP, Run, Setting
from eagle_patch.cli.bench.workload import Workload
from eagle_patch.cli.check.pair import examine
from eagle_patch.cli.host import Host
from support.interpreter import run

TWO = ["Why is the sky blue?", "Écris « bonjour »,\u2028s'il te plaît."]
CHAT = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hi"}]


def lines(*records):
    return "\n".join(json.dumps(record, ensure_ascii=False) for record in records)


def read(tmp_path, name, data):
    (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return prompts.read(str(tmp_path / name))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\n \n"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\n".join(TWO)),
        ("a.jsonl", lines(*TWO)),
        ("a.txt", lines(*({"id": 1, "prompt": x} for x in TWO))),
        ("a.JSONL", lines(*({"turns": [x, "And then?"]} for x in TWO))),
        ("a.json", json.dumps([{"question": x} for x in TWO], indent=1)),
    ],
)
def test_forms_of_a_file(tmp_path, name, text, encoding, newline):
    assert read(tmp_path, name, f"{text}\n".replace("\n", newline).encode(encoding)) == TWO


def test_a_conversation_loses_its_answer(tmp_path):
    answered = [*CHAT, {"role": "assistant", "content": "Hello"}]
    for records in ([{"messages": CHAT}, {"messages": answered}], [CHAT, answered]):
        assert read(tmp_path, "a.jsonl", lines(*records)) == [CHAT, CHAT]
    assert read(tmp_path, "a.jsonl", lines(CHAT)) == [CHAT]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.txt", " \n", "has no prompts"),
        ("a.txt", "fine\ncafé".encode("cp1252"), "line 2 is not UTF-8"),
        ("a.txt", "wide".encode("utf-16-le"), "line 1 is not UTF-8"),
        ("a.jsonl", '{"prompt": "a"}\n\n{"prompt": "b', "line 3 is not JSON"),
        ("a.jsonl", '{"input": "a"}', "line 1 has no prompt"),
        ("a.jsonl", '{"prompt": [1, 2]}', "line 1 has no prompt"),
        ("a.json", '["a", null]', "item 2 has no prompt"),
    ],
)
def test_faults_of_a_file(tmp_path, name, data, message):
    with pytest.raises(EaglePatchError, match=message):
        read(tmp_path, name, data)


def timed(seconds, accepted=50, drafts=100):
    return Run([[0] * 100], seconds, drafts, [accepted])


@pytest.mark.parametrize(
    ("seconds", "best"),
    [((8, 5, 6), 2), ((8, 5.05, 5), 2), ((9.8, 11, 12), None), ((9.6, 9.5, 12), 2)],
)
def test_recommendation(seconds, best):
    assert advice.recommend(dict(enumerate(map(timed, seconds), 1)), timed(10)) == best


def load(size, one, two, auto=None, lookup=None):
    """From each run's seconds, where the plain one takes 10."""
    runs = {Setting(1): timed(one), Setting(2): timed(two)}
    if auto:
        runs[AUTO] = timed(auto)
        runs[AUTO_WITH_LOOKUP] = timed(lookup, accepted=150) if lookup else runs[AUTO]
    return advice.summarise(size, runs, timed(10), is_greedy=True)


@pytest.mark.parametrize(
    ("loads", "pays", "fixed", "stops_at"),
    [
        ([load(1, 8, 6, 6.2), load(8, 9, 7, 7.2)], True, None, None),
        ([load(1, 8, 6, 7), load(8, 9, 7, 8)], True, 2, None),
        ([load(1, 6.05, 6, 7), load(8, 7, 7, 8)], True, 1, None),
        ([load(1, 8, 6, 7), load(8, 9, 7, 7.2)], True, None, None),
        ([load(1, 8, 6, 7), load(8, 7, 9, 8)], True, None, None),
        ([load(1, 8, 6, 7, lookup=6)], True, None, None),
        ([load(1, 8, 6, 7), load(8, 9, 11, 9), load(32, 12, 14, 10)], True, None, 32),
        ([load(1, 11, 12, 10, lookup=6), load(8, 12, 14, 10)], True, None, 1),
        ([load(1, 11, 12, 10, lookup=9.9)], False, None, 1),
        ([load(1, 11, 12, 13)], False, None, 1),
        ([load(1, 8, 6), load(8, 8, 9)], True, 2, None),
    ],
)
def test_advice_over_several_loads(loads, pays, fixed, stops_at):
    found = advice.pays(loads), advice.fixed_length(loads), advice.stops_paying_at(loads)
    assert found == (pays, fixed, stops_at)


@pytest.mark.parametrize(("auto", "more"), [(6, {}), (8, {"num_speculative_tokens": 2})])
def test_the_launch_line(workshop, monkeypatch, capsys, auto, more):
    """The launches' times are made up."""
    runs = {Setting(1): timed(8), Setting(2): timed(6), AUTO_WITH_LOOKUP: timed(auto)}
    monkeypatch.setattr(sweep._Launches, "sweep", lambda *_: {1: runs})
    monkeypatch.setattr(sweep._Launches, "plain", lambda _: {1: timed(10)})
    monkeypatch.setattr(Host, "ask", lambda *_: [])
    monkeypatch.setenv("EAGLE_PATCH_AUX_LAYERS", "1,3,7")
    pair = workshop.keyed(workshop.target("qwen2"))
    checked = replace(examine(str(pair.target), str(pair.draft)), doubts=())
    workload = Workload("my model", ["Hi"], 100, {1: 1}, 0, False)
    report = sweep.measure(Host("", "", 1), workload, checked, [1, 2], nullcontext)
    table.print_report(report, workload.target)
    *command, config = shlex.split(capsys.readouterr().out.splitlines()[-1])
    assert command[:5] == [
        *("EAGLE_PATCH=1", "EAGLE_PATCH_AUX_LAYERS=1,3,7"),
        *("vllm", "serve", "my model"),
    ]
    wanted = {"model": str(pair.draft)} | (more and {"method": "eagle3"} | more)
    assert json.loads(config) == report.recommended.speculative_config == wanted


def test_time_per_token():
    run = Run(token_seconds=[n / 1000 for n in range(200, 0, -1)])
    assert advice.token_time(run) == advice.TokenTime(pytest.approx(100.5), pytest.approx(198))
    assert advice.token_time(Run()) is None


def test_our_own_prompts_come_in_whole_batches():
    asked, loads = prompts.choose(None, [1, 8, 32])
    assert (len(set(asked)), loads) == (32, {1: 12, 8: 16, 32: 32})


def test_speed_without_acceptance_is_noise():
    assert advice.recommend({1: timed(5, accepted=0)}, timed(10)) is None


def test_a_reading_wins_only_by_more_than_chance():
    assert advice.is_clearly_better(timed(1, 70), timed(1, 50))
    assert not advice.is_clearly_better(timed(1, 5), timed(1, 1))
    assert not advice.is_clearly_better(timed(1, 5100, 10_000), timed(1, 5000, 10_000))


@pytest.mark.parametrize("words", [["--help"], ["--version"], ["verify", "-h"], ["bench", "-h"]])
def test_help_imports_nothing_heavy(words):
    process = run("-X", "importtime", "-m", "eagle_patch.cli", *words)
    imported = {line.rpartition("| ")[2].strip() for line in process.stderr.splitlines()}
    assert "argparse" in imported
    assert not imported & {"vllm", "torch", "transformers", "wrapt", "yaml"}
