"""Check that a draft head fits a target and this vLLM, from configs and tensor headers alone."""

import argparse
import json
import shlex
from dataclasses import asdict
from typing import TYPE_CHECKING

from eagle_patch.cli.terminal import print_table

if TYPE_CHECKING:
    from eagle_patch.evaluation.pair import PairReport


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", help="the model: a folder or a Hub id")
    parser.add_argument("draft", help="its draft head: a folder, a Hub id, or only its config.json")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.epilog = "Exit codes: 0 it fits, 1 it will not work, 2 bad input."


def run(args: argparse.Namespace) -> int:
    from eagle_patch.evaluation.pair import examine

    report = examine(args.target, args.draft)
    if args.json:
        print(json.dumps(asdict(report), indent=2))
    else:
        _print(report)
    return 0 if report.fits else 1


def _print(report: "PairReport") -> None:
    rows = [("layout", report.layout), ("method", report.method)]
    if aux := report.aux_layers:
        rows.append(("aux layers", f"{list(aux.ids)}: {aux.why}"))
        if aux.alternative:
            other = ",".join(map(str, aux.alternative))
            rows.append(("", f"if few drafts are accepted, try EAGLE_PATCH_AUX_LAYERS={other}"))
    if report.states:
        rows.append(("hidden states", report.states))
    rows += [(aspect, "fit" if fits else "DO NOT FIT") for aspect, fits in report.checks.items()]
    if report.vllm is None:
        rows.append(("vLLM", "not installed, so only the two checkpoints were compared"))
    else:
        rows.append(("vLLM", f"{report.vllm} ({'tested' if report.tested else 'not tested'})"))
        rows.append(("patches", ", ".join(report.patches)))
    print_table(rows)
    for warning in report.warnings:
        print(f"\nWarning: {warning}")
    if report.fits:
        config = shlex.quote(json.dumps(report.speculative_config))
        print(f"\nIt fits. Launch with EAGLE_PATCH=1 and:\n  --speculative-config {config}")
    else:
        print("\nIt will not work:", *report.problems, sep="\n  ")
