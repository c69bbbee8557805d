"""``make test-gpu``, as far as it goes without a GPU."""

import json
import subprocess
import sys

import pytest

from scripts import doc_tables, gpu
from support.marks import slow


def test_without_a_gpu_it_says_so_and_writes_nothing():
    before = set(gpu.REPORTS.glob("*"))
    command = "make", "test-gpu", f"PYTHON={sys.executable}"
    done = subprocess.run(command, cwd=gpu.ROOT, capture_output=True, text=True)
    assert done.returncode != 0
    assert "needs an NVIDIA GPU, and torch finds none" in done.stderr
    assert set(gpu.REPORTS.glob("*")) == before


def test_a_step_that_runs_out_of_time_fails_the_report():
    report = gpu.report(gpu.Run(0), "cpu", ["eagle3-qwen2"], 1)
    assert report["checks"] == {"eagle3-qwen2": {"result": "fail", "reason": "out of time"}}
    assert not report["passed"]


def test_what_a_broken_step_prints_is_not_published(monkeypatch):
    said = "ERROR in /home/acme/x.py: 10.20.30.40 refused acme-password"
    monkeypatch.setenv("VLLM_AUTH", "acme-password")
    monkeypatch.setattr(gpu.Run, "_python", lambda *_: (2, said))
    report = json.dumps(gpu.report(gpu.Run(0), "cpu", ["eagle3-qwen2"], 1))
    assert report.count("ERROR in <hidden> <hidden> refused <hidden>") == 2


def test_without_a_report_the_docs_say_that_nothing_ran(tmp_path):
    assert "Nothing has run on a GPU" in doc_tables.hardware(tmp_path)


@slow
def test_every_step_with_the_cpu_for_the_card(bare, monkeypatch, tmp_path):
    monkeypatch.setenv("EAGLE_PATCH", "1")
    report = gpu.report(gpu.Run(600), "cpu", ["eagle3-qwen2", "next-token-op"], 2)
    assert report["passed"], report
    assert report["host"]["is_fallback"]

    (tmp_path / "a.json").write_text(json.dumps(report | {"card": "A card"}))
    with pytest.raises(SystemExit, match="not from a GPU"):
        doc_tables.hardware(tmp_path)
    report["host"]["is_fallback"] = False
    (tmp_path / "a.json").write_text(json.dumps(report | {"card": "A card"}))
    assert f"| A card | {report['vllm']} |" in doc_tables.hardware(tmp_path)
    assert "2 passed, 0 failed, 0 skipped" in doc_tables.hardware(tmp_path)
