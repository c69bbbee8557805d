"""Show how each patch stands on this install. Exits with 1 if one has failed."""

import argparse
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from eagle_patch.cli.terminal import print_table


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> int:
    from eagle_patch.trials.install import describe_patches

    with _stdout_to_stderr():
        report = describe_patches()
    if args.json:
        print(json.dumps(report, indent=2))
    else:
        print(heading(report), end="\n\n")
        print_table([(p["name"], p["state"], p["reason"]) for p in report["patches"]])
        if report["kernel"]:
            print(f"\nThe next-token op's kernel is the {report['kernel']} one.")
    return int(any(patch["state"] == "failed" for patch in report["patches"]))


def heading(report: dict[str, Any]) -> str:
    tested = "tested" if report["tested"] else "not tested"
    found = (
        "no vLLM"
        if report["vllm"] is None
        else f"vLLM {report['vllm'] or '(unknown version)'} ({tested})"
    )
    return f"eagle-patch {report['eagle_patch']} on {found}"


@contextmanager
def _stdout_to_stderr() -> Iterator[None]:
    """vLLM and its libraries log to standard output as they load."""
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)
