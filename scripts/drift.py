"""Holds the patches' records against published releases: those given, or all, or ``newest``.

On each, every patch in range must be intact. Its code alone, without its version, must call for
the same patches, which tests every probe's answer.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from eagle_patch import matrix
from eagle_patch.patching import drift, gate
from eagle_patch.patching.install import Install
from eagle_patch.patching.patch import Patch
from eagle_patch.patching.sources import Sources
from eagle_patch.platforms import cpu
from eagle_patch.runtime import process
from scripts.sources import download, newest

PATCHES = (*process.PATCHES, *cpu.PATCHES)


def _would_fail(patch: Patch[Any], build: Install) -> bool:
    """As a running engine decides it, which tries a patch if its modules are there."""
    verdict = gate.by_version(patch, build) or gate.by_code(patch, build, build.code)
    return verdict.state == "failed" if verdict else bool(drift.broken_hooks(patch, build))


def _faults(path: Path) -> list[str]:
    sources = Sources.read(path)
    release, unversioned = Install(path, sources.version, sources), Install(path, "", sources)
    vars(unversioned)["code"] = release.code  # so that each file is parsed once
    faults = []
    findings = drift.examine(PATCHES, release), drift.examine(PATCHES, unversioned)
    for patch, by_version, by_code in zip(PATCHES, *findings, strict=True):
        is_needed = not patch.out_of_range(release.release)
        if is_needed and by_version.state != "intact":
            faults.append(f"{patch.name} is {by_version.state}: {by_version.reason}")
        elif is_needed != (by_code.state == "intact") or _would_fail(patch, unversioned):
            faults.append(f"{patch.name} is {by_code.state} by the code alone. {by_code.reason}")
    return faults


def main(versions: list[str]) -> int:
    versions = [newest() if x == "newest" else x for x in versions or matrix.load()]
    paths = list(map(download, versions))
    failed = False
    with ProcessPoolExecutor(2) as pool:
        for version, faults in zip(versions, pool.map(_faults, paths), strict=True):
            print(f"vLLM {version}: {'drift' if faults else 'no drift'}.", *faults, sep="\n  ")
            failed |= bool(faults)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
