"""Test the patches on this machine's hardware, with tiny models that need no download."""

import argparse
import json
import tempfile
import textwrap
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eagle_patch import EaglePatchError
from eagle_patch.cli.terminal import print_table, progress
from eagle_patch.cli.verify.checks import CHECKS

if TYPE_CHECKING:
    from eagle_patch.cli.host import Host
    from eagle_patch.cli.verify.privacy import Censor
    from eagle_patch.cli.verify.verification import Result
    from eagle_patch.runtime.report import PatchReport

_REASON_WIDTH = 200


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--only",
        nargs="+",
        action="extend",
        choices=CHECKS,
        metavar="CHECK",
        help=f"run only these checks. The choices are: {', '.join(CHECKS)}",
    )
    parser.add_argument("--json", action="store_true", help="print JSON that is safe to publish")
    parser.set_defaults(engine_options=[])
    parser.allow_abbrev = False
    parser.epilog = (
        "Other options are passed to vLLM, such as --enforce-eager or --dtype float16. "
        "Exit codes: 0 it works, 1 a check failed or none could run, 2 bad input."
    )


def run(args: argparse.Namespace) -> int:
    from eagle_patch.cli.host import Host
    from eagle_patch.cli.verify.privacy import Censor
    from eagle_patch.runtime.report import describe_environment, describe_patches

    censor = Censor(args.engine_options)
    try:
        with progress("Looking at this machine"):
            host = Host.find(args.engine_options)
            patches = host.ask(describe_patches)
    except EaglePatchError as error:
        if not args.json:
            raise
        raise EaglePatchError(censor.clean(str(error)), code=error.code) from None
    results = _run_checks([name for name in CHECKS if name in (args.only or CHECKS)], host)
    # The op alone is no evidence that a draft works.
    launches = [x for x in results if CHECKS[x.name].build] or results
    passed = any(x.result == "pass" for x in launches) and all(x.result != "fail" for x in results)

    if args.json:
        own = {"host": asdict(host), "checks": list(map(asdict, results)), "passed": passed}
        report = asdict(patches) | asdict(describe_environment()) | own
        print(json.dumps(_publishable(report, censor), indent=2))
    else:
        _print(patches, host, results, passed)
    return int(not passed)


def _publishable(report: dict[str, Any], censor: "Censor") -> dict[str, Any]:
    for entry in (*report["patches"], *report["checks"]):
        entry |= {key: censor.clean(entry[key]) for key in ("reason", "log") if entry.get(key)}
    report["host"]["engine_options"] = censor.engine_options
    return report | {"variables": censor.variables}


def _run_checks(names: list[str], host: "Host") -> "list[Result]":
    with progress("Loading Transformers"):
        from eagle_patch.cli.verify import verification

    results = []
    with tempfile.TemporaryDirectory(prefix="eagle-patch-") as folder:
        workshop = verification.quiet_workshop(Path(folder))
        for number, name in enumerate(names, 1):
            with progress(f"[{number}/{len(names)}] {CHECKS[name].shows}"):
                results.append(verification.run(name, host, workshop))
    return results


def _print(patches: "PatchReport", host: "Host", results: "list[Result]", passed: bool) -> None:
    print(f"{patches.heading}, on {host}\n")
    print_table([(x.name, x.result, textwrap.shorten(x.reason, _REASON_WIDTH)) for x in results])
    counts = map([x.result for x in results].count, ("pass", "fail", "skipped"))
    print("\n{} passed, {} failed, {} skipped.".format(*counts))
    if all(patch.state == "inactive" for patch in patches.patches):
        print("EAGLE_PATCH=0 is set, so this is vLLM without the patches.")
    elif not passed:
        print("`eagle-patch verify --json` has vLLM's logs, and all else that a bug report needs.")
