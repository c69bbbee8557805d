"""Measures the capabilities on each release, and writes the results to ``compat_matrix.yaml``.

``python -m scripts.matrix [VERSION...]``. It resumes: what was measured at this commit is kept.
"""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Lock
from typing import Any

import yaml

from scripts import environments
from scripts.environments import CACHE, ROOT

MATRIX = ROOT / "compat_matrix.yaml"
_HEADER = """\
# How each tested vLLM release is installed, and what each capability did on it.
# `make matrix` writes `measured_at` and `capabilities`; docs/testing.md describes the format.
"""
#: What a result depends on.
_CODE = ("eagle_patch", "eagle_patch_reference", "_eagle_patch_boot.py", "csrc", "tests/support")
_ENGINES_AT_ONCE = 2
_writing = Lock()


def measure(version: str, commit: str) -> bool:
    work = CACHE / "matrix" / commit / version
    work.mkdir(parents=True, exist_ok=True)
    python = environments.vllm(version) / "python"
    command = (python, "-m", "pytest", "tests/engine/test_capabilities.py", f"--record={work}")
    print(f"vLLM {version}: measuring, with logs in {work}")
    with (work / "pytest.log").open("w") as log:
        if subprocess.run(command, cwd=ROOT, stdout=log, stderr=log).returncode:
            print(f"vLLM {version}: FAILED, see {log.name}")
            return False
    _write(version, commit, _results(work))
    print(f"vLLM {version}: done")
    return True


def _results(work: Path) -> dict[str, Any]:
    cells = {path.stem: json.loads(path.read_text()) for path in sorted(work.glob("*.json"))}
    return {name: {k: v for k, v in cell.items() if v} for name, cell in cells.items()}


def _write(version: str, commit: str, capabilities: dict[str, Any]) -> None:
    with _writing:
        matrix = yaml.safe_load(MATRIX.read_text())
        matrix["releases"][version] |= {"measured_at": commit, "capabilities": capabilities}
        text = yaml.safe_dump(matrix, sort_keys=False, default_flow_style=None, width=1000)
        MATRIX.write_text(_HEADER + text)


def _git(*arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=ROOT, text=True).strip()


def main(versions: list[str]) -> int:
    if _git("status", "--porcelain", "--", *_CODE):
        sys.exit("Commit first: results are recorded with the commit that they were measured at.")
    commit = _git("log", "-1", "--format=%h", "--", *_CODE)
    versions = versions or list(yaml.safe_load(MATRIX.read_text())["releases"])
    with ThreadPoolExecutor(_ENGINES_AT_ONCE) as pool:
        passed = list(pool.map(lambda version: measure(version, commit), versions))
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
