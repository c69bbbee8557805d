"""Check that the patches still fit a copy of vLLM or of a vendor's plugin. Nothing is run."""

import argparse
import json
from pathlib import Path

from eagle_patch import EaglePatchError
from eagle_patch.cli.terminal import print_table

_WORDS = {"acts": "intact", "failed": "drifted"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("vllm", type=Path, help="a wheel, source archive or checkout of either")
    parser.add_argument("--release", help="its vLLM release, or the one it was forked from")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.epilog = "Exit codes: 0 all patches fit, 1 a patch no longer fits, 2 bad input."


def run(args: argparse.Namespace) -> int:
    from eagle_patch.core import gate
    from eagle_patch.core.install import Install
    from eagle_patch.core.sources import Sources
    from eagle_patch.platforms import catalogue
    from eagle_patch.runtime.process import PATCHES

    if args.release is not None and Install(None, args.release).release is None:
        raise EaglePatchError(f"{args.release!r} is not a vLLM release. Give one such as 0.13.0.")
    sources = Sources.read(args.vllm, ("vllm", *catalogue.PACKAGES))
    build = Install(args.vllm, args.release or sources.version, sources)
    name, hint = sources.package.replace("_", "-"), None
    if name == "vllm":
        title = str(build)
        verdicts = ((patch.name, *gate.decide(patch, build)) for patch in PATCHES)
        rows = [(x, _WORDS.get(how, how), why * (how != "acts")) for x, how, why, _ in verdicts]
        if build.release is None:
            hint = "Pass --release to learn which of the absent patches it should have."
    else:
        title = f"{name} {build.version}".rstrip()
        faults = catalogue.faults_in(sources).items()
        rows = [(x, "drifted" if fault else "intact", fault) for x, fault in faults]
    drifted = [x for x, state, _ in rows if state == "drifted"]
    if args.json:
        found = [dict(zip(("name", "state", "reason"), row, strict=True)) for row in rows]
        print(json.dumps({name: build.version or None, "patches": found}, indent=2))
    else:
        print_table(rows)
        print(f"\n{title}: {'drift in ' + ', '.join(drifted) if drifted else 'no drift'}.")
        if hint:
            print(hint)
    return int(bool(drifted))
