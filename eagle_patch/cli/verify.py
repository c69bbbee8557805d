"""Run each capability on this machine, with tiny models that are built on the spot."""

import argparse
import json
import tempfile
import textwrap
import time
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eagle_patch.cli.status import heading
from eagle_patch.cli.terminal import print_table, progress
from eagle_patch.trials.checks import CHECKS

if TYPE_CHECKING:
    from eagle_patch.trials.host import Host

_REASON_WIDTH = 200


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--only",
        nargs="+",
        action="extend",
        choices=CHECKS,
        metavar="CHECK",
        help=f"run these and no others, of: {', '.join(CHECKS)}",
    )
    parser.add_argument("--json", action="store_true", help="print JSON, for a bug report")
    parser.set_defaults(engine_options=[])
    parser.allow_abbrev = False
    parser.epilog = (
        "Any other option is vLLM's, such as --enforce-eager or --dtype float16. "
        "Exit codes: 0 it works, 1 a check failed or none could run, 2 bad input."
    )


def run(args: argparse.Namespace) -> int:
    from eagle_patch.trials.host import Host
    from eagle_patch.trials.install import describe_environment, describe_patches

    environment = describe_environment()
    with progress("Looking at this machine"):
        host = Host.find(args.engine_options, accept_cpu=False)
        report = host.ask(describe_patches) | environment | {"host": asdict(host)}
    checks = _run_checks([name for name in CHECKS if name in (args.only or CHECKS)], host)
    # The op alone is no evidence that a draft works.
    launches = [check for check in checks if CHECKS[check["name"]].build] or checks
    passed = any(check["result"] == "pass" for check in launches)
    passed &= all(check["result"] != "fail" for check in checks)
    report |= {"checks": checks, "passed": passed}

    if args.json:
        print(json.dumps(report, indent=2))
    else:
        _print(report, host)
    return int(not passed)


def _run_checks(names: list[str], host: "Host") -> list[dict[str, Any]]:
    with progress("Loading Transformers"):
        from eagle_patch.trials import verification

    checks = []
    with tempfile.TemporaryDirectory(prefix="eagle-patch-") as folder:
        workshop = verification.quiet_workshop(Path(folder))
        for number, name in enumerate(names, 1):
            check, started = CHECKS[name], time.monotonic()
            with progress(f"[{number}/{len(names)}] {check.shows}"):
                verdict = verification.run(check, host, workshop)
            seconds = round(time.monotonic() - started, 1)
            checks.append(
                {"name": name, "shows": check.shows, "seconds": seconds} | asdict(verdict)
            )
    return checks


def _print(report: dict[str, Any], host: "Host") -> None:
    checks = report["checks"]
    print(f"{heading(report)}, on {host}\n")
    print_table(
        [(c["name"], c["result"], textwrap.shorten(c["reason"], _REASON_WIDTH)) for c in checks]
    )
    results = [check["result"] for check in checks]
    passed, failed, skipped = map(results.count, ("pass", "fail", "skipped"))
    print(f"\n{passed} passed, {failed} failed, {skipped} skipped.")
    if all(patch["state"] == "inactive" for patch in report["patches"]):
        print("EAGLE_PATCH=0 is set, so this is vLLM without the patches.")
    elif not report["passed"]:
        print("`eagle-patch verify --json` has vLLM's logs, and all else that a bug report needs.")
