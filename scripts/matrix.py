"""Measures each release, CPU build and vendor's package, and writes ``compat_matrix.yaml``.

An interrupted run resumes: what was measured at this commit is kept.
"""

import argparse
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

from eagle_patch import code_digest, matrix
from scripts import environments, matrix_file
from scripts.environments import CACHE, ROOT

_ROWS = matrix.load_all()
#: What a result depends on.
_CODE = (
    *("eagle_patch", "eagle_patch_ops", "eagle_patch_reference", "_eagle_patch_boot.py", "csrc"),
    *(
        "tests/support",
        "tests/vendors/devices",
        "tests/cpu/stand_in",
        ":!eagle_patch/cli",
    ),
)
#: The last is the rest of the tests, which record nothing.
_PARTS = "capabilities", "requests", "architectures", "tests"
_CI_RELEASES = ("0.10.1.1", "0.11.0", "0.13.0", "0.23.0", "0.35.0")
#: They get every test, the slow ones too. The last has a relay between stages that no other has.
_ALL_TESTS_ON = (*_CI_RELEASES, "0.30.0")
#: They do not depend on the release.
_DEFAULT_RELEASE_ONLY = ("unit", "commands", "lifecycle/test_startup.py", "ops/test_op.py")
_ENGINES_AT_ONCE = 2
_SECONDS_BETWEEN_REPORTS = 60


class Run:
    def __init__(self, commit: str, only: str | None = None) -> None:
        self._commit, self._only = commit, only
        self._installing, self._writing = Lock(), Lock()
        self._downloaded_torch = ""
        #: By release. A vendor's tests share its environment.
        self._users: Counter[str] = Counter()
        self.interrupted = Event()

    def measure(self, version: str, parts: list[str]) -> bool:
        work = CACHE / "matrix" / f"{self._commit}{self._only or ''}" / version
        work.mkdir(parents=True, exist_ok=True)
        due = [part for part in parts if not (work / f"{part}-passed").exists()]
        if not due:
            return all(self._measure_part(None, version, part, work) for part in parts)
        try:
            with self._installed(version, work) as python:
                passed = [self._measure_part(python, version, part, work) for part in parts]
        except SystemExit as error:  # of the installer
            _say(version, str(error))
            return False
        return all(passed)

    def _measure_part(self, python: Path | None, version: str, part: str, work: Path) -> bool:
        passed, started = work / f"{part}-passed", time.monotonic()
        if python and not passed.exists():
            for name, tests in _suites(version, part, work).items():
                some = (*tests, "-k", self._only) if self._only else tests
                if self.interrupted.is_set() or not _pytest(python, version, some, work / name):
                    _say(version, f"{part} FAILED, see {work / name}")
                    return False
            passed.touch()
            _say(version, f"{part} passed in {time.monotonic() - started:.0f} s")
        if part != "tests":
            with self._writing:
                matrix_file.write(version, part, work, None if self._only else self._commit)
        return True

    @contextmanager
    def _installed(self, version: str, work: Path) -> Iterator[Path]:
        """An environment that was there before the run is kept. Any other is removed."""
        name = version
        version = name if _ROWS[name].install.get("kernels") == "real" else _release_of(name)
        ours = work.with_name(f"{version}-installed-by-the-run")
        with self._installing:
            torch = _torch_of(version)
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


def _suites(version: str, part: str, work: Path) -> dict[str, tuple[str, ...]]:
    """pytest's arguments, by the name of the log."""
    folder = "tests/vendors" if _is_platform(version) else "tests/engine"
    folder = "tests/cpu" if version.startswith("cpu-") else folder
    if part != "tests":
        tests = [f"{folder}/test_{part}.py::test_measure"]
        if part == "capabilities" and not _is_platform(version):
            tests.insert(0, "tests/lifecycle/test_records.py")
        if part == "requests":
            tests.append(f"{folder}/test_soak.py::test_measure")
        return {f"{part}.txt": (*tests, f"--record={work}")}
    # What has just been measured needs no second run against the old results.
    measured = "test_capabilities.py", "test_architectures.py"
    left_out = [f"--deselect={folder}/{x}" for x in (*measured, "test_requests.py::test_the_same_")]
    if _is_platform(version):
        return {"all.txt": ("-m", "", folder, *left_out)}
    left_out.append("--deselect=tests/unit/test_matrix.py")
    if version == "0.13.0":
        return {"all.txt": ("-m", "", *left_out)}
    left_out += [f"--ignore=tests/{x}" for x in _DEFAULT_RELEASE_ONLY]
    verify = "-m", "", "tests/commands/test_verify.py"
    return {"all.txt": ("-m", "", *left_out), "verify.txt": verify}


def _parts_of(version: str, args: argparse.Namespace) -> list[str]:
    row, is_platform = _ROWS[version], _is_platform(version)
    has = {
        "architectures": not is_platform and bool(row.architectures or args.parts),
        "tests": not args.stale_only and (is_platform or version in _ALL_TESTS_ON),
    }
    parts = [part for part in args.parts or _PARTS if has.get(part, True)]
    digest = code_digest.for_row(version)
    return [x for x in parts if not args.stale_only or row.digest_of(x) != digest]


def _is_platform(name: str) -> bool:
    return "release" in _ROWS[name].install


def _release_of(name: str) -> str:
    return str(_ROWS[name].install.get("release", name))


def _torch_of(name: str) -> str:
    return str(_ROWS[_release_of(name)].install["torch"])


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


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("versions", nargs="*", help="such as 0.13.0, cpu-0.13.0 or ascend-0.13.0 (default: all)")
    for flag, part in zip(("cells", "requests", "architectures"), _PARTS, strict=False):
        add(f"--{flag}-only", dest="parts", action="append_const", const=part)
    add("--stale-only", action="store_true", help="skip what was measured on the current code")
    add("-k", dest="only", help="measure only the cells whose names match, as with pytest")
    args = parser.parse_args()
    args.parts = [_PARTS[0]] if args.only else args.parts
    if unknown := [version for version in args.versions if version not in _ROWS]:
        sys.exit(f"compat_matrix.yaml has no {unknown[0]}. Write its `install` entry first.")
    return args


def main() -> int:
    args = _parse_arguments()
    if _git("status", "--porcelain", "--", *_CODE):
        sys.exit("Commit first: results are recorded with the commit that they were measured at.")
    for name in _ROWS:  # now, in case the files change while it runs
        code_digest.for_row(name)
    run = Run(_git("log", "-1", "--format=%h", "--", *_CODE), args.only)
    parts = {version: _parts_of(version, args) for version in args.versions or _ROWS}

    # Releases on one torch share most of their files, so they go together.
    torches = list(map(_torch_of, parts))
    queue = sorted(parts, key=lambda version: torches.index(_torch_of(version)))
    with ThreadPoolExecutor(_ENGINES_AT_ONCE) as pool:
        try:
            results = pool.map(run.measure, queue, map(parts.__getitem__, queue))
            failed = [version for version, ok in zip(queue, results, strict=True) if not ok]
        except KeyboardInterrupt:
            run.interrupted.set()
            pool.shutdown(cancel_futures=True)
            return 130
    print(f"{len(queue) - len(failed)} of {len(queue)} releases passed.", *failed, sep=" Failed: ")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
