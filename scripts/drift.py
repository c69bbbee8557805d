"""Holds the patches' records against published releases: those given, or all, or ``newest``.

On each, the code must call for the very hooks that the version does, and so must the code alone,
without its version. A run on all of them also writes the digests by which a launch knows them,
and holds each published version of a vendor's package against the adapter that its code gets.
"""

import json
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from packaging.version import Version

from eagle_patch import matrix
from eagle_patch.core import Install, gate, published
from eagle_patch.core.sources import Sources
from eagle_patch.platforms import catalogue, cpu
from eagle_patch.runtime import process
from scripts.records import on_release
from scripts.sources import download, newest, versions

PATCHES = (*process.PATCHES, *cpu.PATCHES)
#: Earlier ones have no drafting loop for a head that eagle-patch can reach.
_FIRST_OF_VENDORS = Version("0.10.2rc1")


class _Findings(NamedTuple):
    faults: list[str]
    #: The modules that they depend on.
    consulted: set[str]
    package: Sources


def _examine(path: Path) -> _Findings:
    sources = Sources.read(path)
    release, unversioned = Install(path, sources.version, sources), Install(path, "", sources)
    vars(unversioned)["code"] = release.code  # so that each file is parsed once
    faults = []
    for patch in PATCHES:
        wanted = on_release(patch, sources.version).hooks
        for build, how in ((release, "its code"), (unversioned, "its code alone")):
            if (found := gate.decide(patch, build)).has_failed or found.hooks != wanted:
                others = {x.where for x in wanted} ^ {x.where for x in found.hooks}
                why = ", ".join(sorted(others)) if found.state == "acts" else found.reason
                faults.append(f"{patch.name}, by {how}: {found.state}. {why}")
                break
    package = {name: text for name, text in sources.files.items() if name.startswith("vllm/")}
    return _Findings(faults, release.code.consulted, Sources(package))


def _listed(found: dict[str, _Findings]) -> published.Listed:
    modules = sorted({module for x in found.values() for module in x.consulted})
    return {
        "digests": {name: published.digest_of(x.package, modules) for name, x in found.items()},
        "beside_vendors": {
            f"vllm-{name.replace('-', ' ')}": requirement.removeprefix("vllm==")
            for name, row in matrix.load_vendors().items()
            for requirement in row.install.get("with", ())
            if requirement.startswith("vllm==")
        },
        "modules": modules,
    }


def _examine_vendors(project: str, version: Version) -> tuple[str, list[str]]:
    sources = Sources.read(download(str(version), project), catalogue.PACKAGES)
    faults = [f"{name}: {fault}" for name, fault in catalogue.faults_in(sources).items() if fault]
    return f"{project} {version}", faults


def main(chosen: list[str]) -> int:
    releases = [newest() if x == "newest" else x for x in chosen or matrix.load()]
    projects = () if chosen else catalogue.MODULES
    vendors = [
        (x, version) for x in projects for version in versions(x) if version >= _FIRST_OF_VENDORS
    ]
    with ProcessPoolExecutor(2) as pool:
        found = dict(zip(releases, pool.map(_examine, map(download, releases)), strict=True))
        all_faults = {f"vLLM {release}": x.faults for release, x in found.items()}
        all_faults.update(pool.map(_examine_vendors, *zip(*vendors, strict=True)))
    for name, faults in all_faults.items():
        print(f"{name}: {'drift' if faults else 'no drift'}.", *faults, sep="\n  ")
    if any(all_faults.values()):
        return 1
    if not chosen and (listed := _listed(found)) != published.listed():
        published.PATH.write_text(json.dumps(listed, indent=1) + "\n")
        print(f"{published.PATH.name} was out of date, and has been written. Commit it.")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
