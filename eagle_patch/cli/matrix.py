"""Show what was tested on each vLLM release, and which one is installed."""

import argparse
import json
from dataclasses import asdict
from typing import TYPE_CHECKING

from eagle_patch import EaglePatchError
from eagle_patch.cli.terminal import print_table

if TYPE_CHECKING:
    from eagle_patch.matrix import Release


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "release",
        nargs="?",
        help="show all of one row: 0.13.0, cpu-0.13.0, ascend-0.13.0...",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> int:
    from eagle_patch import matrix
    from eagle_patch.core.install import Install

    install, chosen = Install.find(), matrix.load_all()
    if (version := args.release) is not None:
        version = version if version in chosen else str(Install(None, version).release)
        if version not in chosen:
            raise EaglePatchError(
                f"vLLM {args.release} was not tested. These were: {', '.join(matrix.load())}."
            )
        chosen = {version: chosen[version]}
    releases, cpu_builds, vendors = (
        {name: row for name, row in load().items() if name in chosen}
        for load in (matrix.load, matrix.load_cpu_builds, matrix.load_vendors)
    )
    installed = str(install.release) if install.was_tested() else None
    stale = matrix.stale(chosen)

    if args.json:
        report = {
            "vllm": install.version if install.root else None,
            "tested": installed is not None,
            "stale": stale,
            "releases": {version: asdict(release) for version, release in releases.items()},
            "cpu_builds": {name: asdict(build) for name, build in cpu_builds.items()},
            "vendors": {name: asdict(vendor) for name, vendor in vendors.items()},
        }
        print(json.dumps(report, indent=2))
        return 0
    if args.release is not None:
        _print_release(version, chosen[version])
    else:
        _print_overview(releases, installed)
        print(f"\nvLLM's CPU build: {', '.join(cpu_builds)}.")
        print(f"Vendors' packages, tested over a stand-in device: {', '.join(vendors)}.")
        if installed:
            print(f"\n* is installed. `eagle-patch matrix {installed}` shows all its capabilities.")
        else:
            print(
                f"\n{install} is installed, and was not tested."
                if install.root
                else "\nvLLM is not installed."
            )
    if stale:
        which = "these results" if len(stale) == len(chosen) else ", ".join(stale)
        print(f"\nStale: eagle-patch's code has changed since {which} were measured.")
    return 0


def _print_overview(releases: "dict[str, Release]", installed: str | None) -> None:
    from eagle_patch.matrix import HEADLINES

    rows = [["", "vLLM", *HEADLINES.values()]]
    for version, release in releases.items():
        rows.append(["*" * (version == installed), version, *map(release.result, HEADLINES)])
    print_table(rows)


def _print_release(version: str, release: "Release") -> None:
    where = "over a stand-in device" if "device" in release.install else "on a CPU"
    if kernels := release.install.get("kernels"):
        where = f"with {kernels} kernels"
    name = f"vllm-{version}" if "device" in release.install else f"vLLM {version}"
    print(f"{name}, measured {where} at commit {release.measured_at}\n")
    print_table(
        [
            (
                name,
                cell.result,
                cell.runner or "",
                f"stock: {cell.stock}" if cell.stock else cell.reason or "",
            )
            for name, cell in release.capabilities.items()
        ]
    )
