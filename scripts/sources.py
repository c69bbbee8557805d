"""Downloads published sources. ``python -m scripts.sources VERSION`` prints the file."""

import functools
import os
import sys
from pathlib import Path

from packaging.version import Version
from pypi_simple import PYPI_SIMPLE_ENDPOINT, DistributionPackage, PyPISimple

from scripts.environments import CACHE


def newest() -> str:
    return str(max(version for version in versions("vllm") if not version.is_prerelease))


def versions(project: str) -> list[Version]:
    return sorted(
        {Version(x.version) for x in _published(project) if x.version and not x.is_yanked}
    )


def download(version: str, project: str = "vllm") -> Path:
    """The source archive, or the ten times larger wheel if the release has no archive."""
    candidates = [file for file in _published(project) if file.version == version]
    if not candidates:
        sys.exit(f"The package index has no {project} {version}.")
    file = min(candidates, key=lambda file: file.package_type != "sdist")
    path = CACHE / "sources" / Path(file.filename).name
    if not path.exists():
        partial = path.with_suffix(".part")
        with _index() as index:
            index.download_package(file, partial, verify=bool(file.digests))
        partial.replace(path)
    return path


def _index() -> PyPISimple:
    return PyPISimple(os.environ.get("PIP_INDEX_URL", PYPI_SIMPLE_ENDPOINT))


@functools.cache
def _published(project: str) -> list[DistributionPackage]:
    with _index() as index:
        return index.get_project_page(project).packages


if __name__ == "__main__":
    print(download(sys.argv[1]))
