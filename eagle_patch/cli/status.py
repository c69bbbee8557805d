"""Show which patches apply to the installed vLLM, and why. Exits with 1 if one has failed."""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

import _eagle_patch_boot as boot
from eagle_patch.cli.terminal import print_table


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> int:
    from eagle_patch.runtime.report import describe_patches

    is_on = _is_on_in_other_programs()
    with _stdout_to_stderr():
        report = describe_patches()
    if args.json:
        print(json.dumps({"switched_on": is_on} | asdict(report), indent=2))
    else:
        if not is_on:
            print(_how_to_switch_on(), end="\n\n")
        print(report.heading, end="\n\n")
        print_table([(patch.name, patch.state, patch.reason) for patch in report.patches])
        if report.kernel:
            print(f"\nThe next-token op uses its {report.kernel} kernel.")
    return int(any(patch.state == "failed" for patch in report.patches))


def _is_on_in_other_programs() -> bool:
    """This one has switched it on by importing it. A new one also sees any sitecustomize."""
    env = os.environ | {boot.VARIABLE: boot.INHERITED or ""}
    code = f"import {boot.__name__} as boot; raise SystemExit(not boot.WATCHER.active)"
    return (
        subprocess.run([sys.executable, "-c", code], env=env, capture_output=True).returncode == 0
    )


def _how_to_switch_on() -> str:
    if boot.setting() is False:
        value = os.environ[boot.VARIABLE]
        return f"eagle-patch is switched off, because {boot.VARIABLE}={value}. Set it to 1."
    return (
        "eagle-patch is switched off in this environment. To switch it on, set EAGLE_PATCH=1,\n"
        "import eagle_patch in your program, or run `eagle-patch autostart on`.\n"
        "The table shows which patches apply once it is on."
    )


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
