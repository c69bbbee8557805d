"""Holds the patches' records against published releases: those given, or all, or ``newest``.

On each, the code must call for the very hooks that the version does, and so must the code alone,
without its version. A run on all of them also writes the digests by which a launch knows them.
"""

import json
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from eagle_patch import matrix
from eagle_patch.core import Install, gate, published
from eagle_patch.core.sources import Sources
from eagle_patch.platforms import cpu
from eagle_patch.runtime import process
from scripts.records import on_release
from scripts.sources import download, newest

PATCHES = (*process.PATCHES, *cpu.PATCHES)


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


def main(chosen: list[str]) -> int:
    versions = [newest() if x == "newest" else x for x in chosen or matrix.load()]
    with ProcessPoolExecutor(2) as pool:
        found = dict(zip(versions, pool.map(_examine, map(download, versions)), strict=True))
    for version, (faults, *_) in found.items():
        print(f"vLLM {version}: {'drift' if faults else 'no drift'}.", *faults, sep="\n  ")
    if any(x.faults for x in found.values()):
        return 1
    if not chosen and (listed := _listed(found)) != published.listed():
        published.PATH.write_text(json.dumps(listed, indent=1) + "\n")
        print(f"{published.PATH.name} was out of date, and has been written. Commit it.")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
