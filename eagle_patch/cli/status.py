"""Show how each patch stands on this install. Exits with 1 if one has failed."""

import argparse
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

import eagle_patch
from eagle_patch.cli.table import print_table


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> int:
    from eagle_patch import matrix
    from eagle_patch.patches.catalogue import REGISTRY

    eagle_patch.status()  # loads the patches, unless EAGLE_PATCH=0
    with _stdout_to_stderr():
        REGISTRY.load(REGISTRY.patches)
        kernel = _kernel() if "vllm.platforms" in sys.modules else None
    patches, install = eagle_patch.status(), REGISTRY.install
    tested = matrix.was_tested(install)

    if args.json:
        report = {
            "eagle_patch": eagle_patch.__version__,
            "vllm": install.version if install.root else None,
            "tested": tested,
            "kernel": kernel,
            "patches": [asdict(patch) for patch in patches],
        }
        print(json.dumps(report, indent=2))
    else:
        found = f"{install} ({'tested' if tested else 'not tested'})" if install.root else "no vLLM"
        print(f"eagle-patch {eagle_patch.__version__} on {found}\n")
        print_table([(patch.name, patch.state, patch.reason) for patch in patches])
        if kernel:
            print(f"\nThe next-token op's kernel is the {kernel} one.")
    return int(any(patch.state == "failed" for patch in patches))


def _kernel() -> str:
    from vllm.platforms import current_platform

    from eagle_patch.ops import live_kernel

    try:
        return live_kernel(current_platform.device_type or "cpu")
    except (AssertionError, RuntimeError):  # torch cannot reach the device from here
        return "portable"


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
