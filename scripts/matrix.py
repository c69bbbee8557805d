"""Measures the capabilities on each release, and writes the results to ``compat_matrix.yaml``.

``python -m scripts.matrix [VERSION|VENDOR-VERSION...] [--PART-only]``.
It resumes: what was measured at this commit is kept. The part can be ``cells`` (the capabilities),
``requests`` or ``architectures``.
"""

import json
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Lock
from typing import Any

import yaml

from scripts import environments
from scripts.environments import CACHE, ROOT

MATRIX = ROOT / "compat_matrix.yaml"
_HEADER = """\
# How each tested vLLM release is installed, and what each capability did on it.
# `make matrix` writes all but `install`; docs/testing.md describes the format.
"""
#: What a result depends on.
_CODE = (
    *("eagle_patch", "eagle_patch_ops", "eagle_patch_reference", "_eagle_patch_boot.py", "csrc"),
    *("tests/support", "tests/vendors/devices", ":!eagle_patch/cli", ":!eagle_patch/evaluation"),
)
_RECORDS = ("tests/lifecycle/test_records.py",)
_PARTS = {
    "": ("cells", "requests", "architectures", "tests"),
    "--cells-only": ("cells",),
    "--requests-only": ("requests",),
    "--architectures-only": ("architectures",),
}
CI_RELEASES = ("0.10.1.1", "0.11.0", "0.13.0", "0.23.0", "0.35.0")
#: They get every test, the slow ones too. The last has a relay between stages that no other has.
_ALL_TESTS_ON = (*CI_RELEASES, "0.30.0")
#: They do not depend on the release.
_DEFAULT_RELEASE_ONLY = ("unit", "commands", "lifecycle/test_startup.py", "ops/test_op.py")
_ENGINES_AT_ONCE = 2
_SECONDS_BETWEEN_REPORTS = 60


class Run:
    def __init__(self, commit: str, releases: dict[str, Any], parts: tuple[str, ...]) -> None:
        self._commit = commit
        self._releases = releases
        self._parts = parts
        self._installing, self._writing = Lock(), Lock()
        self._downloaded_torch = ""
        #: By release. A vendor's tests share its environment.
        self._users: Counter[str] = Counter()
        self.interrupted = Event()

    def measure(self, version: str) -> bool:
        work = CACHE / "matrix" / self._commit / version
        work.mkdir(parents=True, exist_ok=True)
        passed = work / "-".join((*self._parts, "passed"))
        if not passed.exists():
            started = time.monotonic()
            try:
                with self._installed(version, work) as python:
                    has_passed = self._test(python, version, work)
            except SystemExit as error:  # of the installer
                _say(version, str(error))
                has_passed = False
            if not has_passed:
                _say(version, f"FAILED, see {work}")
                return False
            passed.touch()
            _say(version, f"passed in {time.monotonic() - started:.0f} s")
        self._write(version, work)
        return True

    @contextmanager
    def _installed(self, version: str, work: Path) -> Iterator[Path]:
        """An environment that was there before the run is kept. Any other is removed."""
        name, version = version, _release_of(version, self._releases)
        ours = work.with_name(f"{version}-installed-by-the-run")
        with self._installing:
            torch = self._releases[version]["install"]["torch"]
            if not environments.exists(version):
                ours.touch()
                if torch == self._downloaded_torch:
                    environments.forget_downloads("vllm")
                else:
                    environments.forget_downloads()
                self._downloaded_torch = torch
            python = environments.named(name) / "python"
            self._users[version] += 1
        yield python
        with self._installing:
            self._users[version] -= 1
            if ours.exists() and not self._users[version] and not self.interrupted.is_set():
                environments.remove(version)
                ours.unlink()

    def _test(self, python: Path, version: str, work: Path) -> bool:
        is_vendor = _section(version) == "vendors"
        folder = "tests/vendors" if is_vendor else "tests/engine"
        measuring = {
            "cells": (
                f"{folder}/test_capabilities.py::test_measure",
                *(() if is_vendor else _RECORDS),
            ),
            "requests": (f"{folder}/test_requests.py::test_measure",),
        }
        if not is_vendor and (version in CI_RELEASES or "tests" not in self._parts):
            measuring["architectures"] = (f"{folder}/test_architectures.py::test_measure",)
        suites = {k: (*v, f"--record={work}") for k, v in measuring.items() if k in self._parts}
        # What has just been measured needs no second run against the old results.
        measured = (
            *("test_capabilities.py", "test_architectures.py"),
            "test_requests.py::test_the_same_answers",
        )
        left_out = [f"--deselect={folder}/{tests}" for tests in measured]
        if "tests" in self._parts and is_vendor:
            suites["all"] = ("-m", "", folder, *left_out)
        elif "tests" in self._parts and version in _ALL_TESTS_ON:
            left_out += [
                f"--ignore=tests/{x}" for x in _DEFAULT_RELEASE_ONLY if version != "0.13.0"
            ]
            suites["all"] = ("-m", "", *left_out, "--deselect=tests/unit/test_matrix.py")
            if version != "0.13.0":
                suites["verify"] = ("-m", "", "tests/commands/test_verify.py")
        return all(
            _pytest(python, version, tests, work / f"{name}.txt") for name, tests in suites.items()
        )

    def _write(self, version: str, work: Path) -> None:
        results: dict[str, Any] = {}
        if "cells" in self._parts:
            results |= {"measured_at": self._commit, "capabilities": _cells(work)}
        if "requests" in self._parts and (requests := _requests(work)):
            results |= {"requests_measured_at": self._commit, "requests": requests}
        if "architectures" in self._parts and (models := _recorded(work / "architectures")):
            results |= {"architectures_measured_at": self._commit, "architectures": models}
        with self._writing:
            matrix = yaml.safe_load(MATRIX.read_text())
            matrix[_section(version)][version] |= results
            text = yaml.safe_dump(matrix, sort_keys=False, default_flow_style=None, width=1000)
            draft = MATRIX.with_suffix(".part")
            draft.write_text(_HEADER + text)
            draft.replace(MATRIX)


def _recorded(folder: Path) -> dict[str, Any]:
    return {path.stem: json.loads(path.read_text()) for path in sorted(folder.glob("*.json"))}


def _cells(work: Path) -> dict[str, Any]:
    return {name: {k: v for k, v in cell.items() if v} for name, cell in _recorded(work).items()}


def _requests(work: Path) -> dict[str, Any]:
    modes: dict[str, dict[str, list[str]]] = {}
    for launch, results in _recorded(work / "requests").items():
        for feature, result in results.items():
            features = modes.setdefault(launch.partition("-")[2], {}).setdefault(result, [])
            if feature not in features:  # several launches have it
                features.append(feature)
    return modes


def _section(name: str) -> str:
    return "releases" if name[0].isdigit() else "vendors"


def _release_of(name: str, entries: dict[str, Any]) -> str:
    return str(entries[name]["install"].get("release", name))


def _pytest(python: Path, version: str, tests: tuple[str, ...], log: Path) -> bool:
    with log.open("w") as file:
        command = (str(python), "-m", "pytest", "-v", *tests)
        pytest = subprocess.Popen(command, cwd=ROOT, stdout=file, stderr=file)
    while True:
        with suppress(subprocess.TimeoutExpired):
            return pytest.wait(_SECONDS_BETWEEN_REPORTS) == 0
        done = re.findall(r"\[ *(\d+%)\]", log.read_text()) or ["0%"]
        _say(version, f"{log.stem} {done[-1]}")


def _say(version: str, text: str) -> None:
    print(f"{time.strftime('%H:%M')} {version}: {text}", flush=True)


def _git(*arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=ROOT, text=True).strip()


def main(arguments: list[str]) -> int:
    versions = [word for word in arguments if word not in _PARTS]
    parts = _PARTS[next((word for word in arguments if word in _PARTS), "")]
    matrix = yaml.safe_load(MATRIX.read_text())
    releases = matrix["releases"] | matrix["vendors"]
    if unknown := [version for version in versions if version not in releases]:
        sys.exit(f"compat_matrix.yaml has no {unknown[0]}. Write its `install` entry first.")
    if _git("status", "--porcelain", "--", *_CODE):
        sys.exit("Commit first: results are recorded with the commit that they were measured at.")
    run = Run(_git("log", "-1", "--format=%h", "--", *_CODE), releases, parts)

    # Releases on one torch share most of their files, so they go together.
    torch = {
        version: releases[_release_of(version, releases)]["install"]["torch"]
        for version in versions or releases
    }
    queue = sorted(torch, key=lambda version: list(torch.values()).index(torch[version]))
    with ThreadPoolExecutor(_ENGINES_AT_ONCE) as pool:
        try:
            failed = [
                v for v, ok in zip(queue, pool.map(run.measure, queue), strict=True) if not ok
            ]
        except KeyboardInterrupt:
            run.interrupted.set()
            pool.shutdown(cancel_futures=True)
            return 130
    print(f"{len(queue) - len(failed)} of {len(queue)} releases passed.", *failed, sep=" Failed: ")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
