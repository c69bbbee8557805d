"""Runs ``eagle-patch drift`` on published releases: those given, or all. One may be ``newest``."""

import os
import subprocess
import sys
from pathlib import Path

from packaging.version import Version
from pypi_simple import PYPI_SIMPLE_ENDPOINT, DistributionPackage, PyPISimple

from eagle_patch import matrix
from scripts.environments import CACHE, ROOT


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


def main(versions: list[str]) -> int:
    failed = False
    with PyPISimple(os.environ.get("PIP_INDEX_URL", PYPI_SIMPLE_ENDPOINT)) as index:
        files = index.get_project_page("vllm").packages
        published = (Version(file.version) for file in files if file.version and not file.is_yanked)
        newest = str(max(version for version in published if not version.is_prerelease))
        for version in versions or matrix.load():
            path = _download(index, files, newest if version == "newest" else version)
            command = (sys.executable, "-m", "eagle_patch.cli", "drift", path)
            result = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)
            lines = result.stdout.splitlines()
            print(*(line for line in lines if " drifted " in line), *lines[-1:], sep="\n")
            failed |= result.returncode != 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
