"""Check that the patches still fit a copy of vLLM, without installing or importing it."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from eagle_patch import EaglePatchError
from eagle_patch.cli.terminal import print_table


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("vllm", type=Path, help="a vLLM wheel, source archive or checkout")
    parser.add_argument("--release", help="its vLLM release, or the one it was forked from")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.epilog = "Exit codes: 0 all patches fit, 1 a patch no longer fits, 2 bad input."


def run(args: argparse.Namespace) -> int:
    from eagle_patch.patching.drift import examine
    from eagle_patch.patching.install import Install
    from eagle_patch.patching.sources import Sources
    from eagle_patch.runtime.process import PATCHES

    if args.release is not None and Install(None, args.release).release is None:
        raise EaglePatchError(f"{args.release!r} is not a vLLM release. Give one such as 0.13.0.")
    sources = Sources.read(args.vllm)
    build = Install(args.vllm, args.release or sources.version, sources)
    findings = examine(PATCHES, build)
    drifted = [finding.name for finding in findings if finding.state == "drifted"]

    if args.json:
        report = {"vllm": build.version or None, "patches": list(map(asdict, findings))}
        print(json.dumps(report, indent=2))
    else:
        print_table([(finding.name, finding.state, finding.reason) for finding in findings])
        print(f"\n{build}: {'drift in ' + ', '.join(drifted) if drifted else 'no drift'}.")
        if build.release is None:
            print("Pass --release to learn which of the absent patches it should have.")
    return int(bool(drifted))
