"""Check that the patches still fit a copy of vLLM or of a vendor's plugin. Nothing is run."""

import argparse
import ast
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from eagle_patch import EaglePatchError
from eagle_patch.cli.terminal import print_table

if TYPE_CHECKING:
    from eagle_patch.core.install import Install
    from eagle_patch.core.sources import Sources

#: A name, a state and a reason.
_Row = tuple[str, str, str]
_WORDS = {"acts": "intact", "failed": "drifted"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("vllm", type=Path, help="a wheel, source archive or checkout of either")
    parser.add_argument("--release", help="its vLLM release, or the one it was forked from")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.epilog = "Exit codes: 0 all patches fit, 1 a patch no longer fits, 2 bad input."


def run(args: argparse.Namespace) -> int:
    from eagle_patch.core.install import Install
    from eagle_patch.core.sources import Sources
    from eagle_patch.platforms import catalogue

    if args.release is not None and Install(None, args.release).release is None:
        raise EaglePatchError(f"{args.release!r} is not a vLLM release. Give one such as 0.13.0.")
    own_name = re.split(r"-\d", args.vllm.resolve().name)[0].replace("-", "_")
    sources = Sources.read(args.vllm, ("vllm", *catalogue.PACKAGES, own_name))
    build = Install(args.vllm, args.release or sources.version, sources)
    name = sources.package.replace("_", "-")
    if name == "vllm":
        rows = list(_of_vllm(build))
    elif name in catalogue.MODULES:
        faults = catalogue.faults_in(sources).items()
        rows = [(patch, "drifted" if fault else "intact", fault) for patch, fault in faults]
    elif not (rows := sorted(_of_a_plugin_without_an_adapter(sources))):
        raise EaglePatchError(f"{args.vllm} is not vLLM, and has no model runner for it.")
    drifted = [patch for patch, state, _ in rows if state == "drifted"]
    if args.json:
        found = [dict(zip(("name", "state", "reason"), row, strict=True)) for row in rows]
        print(json.dumps({name: build.version or None, "patches": found}, indent=2))
    else:
        print_table(rows)
        title = build if name == "vllm" else f"{name} {build.version}".rstrip()
        print(f"\n{title}: {'drift in ' + ', '.join(drifted) if drifted else 'no drift'}.")
        if name == "vllm" and build.release is None:
            print("Pass --release to learn which of the absent patches it should have.")
    return int(bool(drifted))


def _of_vllm(build: "Install") -> Iterator[_Row]:
    from eagle_patch.core import gate
    from eagle_patch.runtime.process import PATCHES

    for patch in PATCHES:
        state, reason, _ = gate.decide(patch, build)
        yield patch.name, _WORDS.get(state, state), reason * (state != "acts")


def _of_a_plugin_without_an_adapter(sources: "Sources") -> Iterator[_Row]:
    """Its model runners, since a launch's patches depend on whose code they run."""
    from eagle_patch.core.symbols import Symbols

    code = Symbols(sources)
    classes: dict[str, ast.ClassDef] = {}
    for path, text in sources.files.items():
        if path.startswith(f"{sources.package}/") and b"ModelRunner" in text:
            body = getattr(code.tree(path.removesuffix(".py").replace("/", ".")), "body", ())
            classes |= {x.name: x for x in body if isinstance(x, ast.ClassDef)}

    def is_vllms(name: str, seen: frozenset[str] = frozenset()) -> bool:
        bases = {*map(ast.unparse, classes[name].bases)} - seen
        own = (is_vllms(base, seen | bases) for base in bases & classes.keys())
        return any(re.search("[GC]PUModelRunner", base) for base in bases) or any(own)

    for name in (x for x in classes if re.fullmatch(r"\w*ModelRunner(V\d)?", x)):
        if is_vllms(name):
            yield (
                name,
                "intact",
                "it derives from vLLM's runner, whose patches act where it calls up",
            )
        else:
            yield name, "not needed", "it is the plugin's own, and runs as it does on stock vLLM"
