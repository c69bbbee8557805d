"""Holds the patches' records against published releases: those given, or all, or ``newest``.

On each, every patch in range must be intact. Its code alone, without its version, must call for
the same patches, which tests every probe's answer.
"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from packaging.version import Version
from pypi_simple import PYPI_SIMPLE_ENDPOINT, DistributionPackage, PyPISimple

from eagle_patch import matrix
from eagle_patch.patching import drift
from eagle_patch.patching.install import Install
from eagle_patch.patching.sources import Sources
from eagle_patch.runtime.process import PATCHES
from scripts.environments import CACHE


def _download(index: PyPISimple, files: list[DistributionPackage], version: str) -> Path:
    """A source archive is a tenth of the wheel's size, but not every release has one."""
    candidates = [file for file in files if file.version == version]
    if not candidates:
        sys.exit(f"The package index has no vLLM {version}.")
    file = min(candidates, key=lambda file: file.package_type != "sdist")
    path = CACHE / "sources" / Path(file.filename).name
    if not path.exists():
        partial = path.with_suffix(".part")
        index.download_package(file, partial, verify=bool(file.digests))
        partial.replace(path)
    return path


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
        elif is_needed != (by_code.state == "intact") or by_code.state == "drifted":
            faults.append(f"{patch.name} is {by_code.state} by the code alone. {by_code.reason}")
    return faults


def main(versions: list[str]) -> int:
    with PyPISimple(os.environ.get("PIP_INDEX_URL", PYPI_SIMPLE_ENDPOINT)) as index:
        files = index.get_project_page("vllm").packages
        published = (Version(file.version) for file in files if file.version and not file.is_yanked)
        newest = str(max(version for version in published if not version.is_prerelease))
        versions = [newest if x == "newest" else x for x in versions or matrix.load()]
        paths = [_download(index, files, version) for version in versions]
    failed = False
    with ProcessPoolExecutor(2) as pool:
        for version, faults in zip(versions, pool.map(_faults, paths), strict=True):
            print(f"vLLM {version}: {'drift' if faults else 'no drift'}.", *faults, sep="\n  ")
            failed |= bool(faults)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
