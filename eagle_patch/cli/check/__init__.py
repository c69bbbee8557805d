"""Say whether a model can use EAGLE here and list its heads, or check that one head fits it."""

import argparse
import json
import shlex
from dataclasses import asdict
from typing import TYPE_CHECKING

from eagle_patch.cli.terminal import print_table
from eagle_patch.text import printable

if TYPE_CHECKING:
    from eagle_patch.checkpoints.memory import Memory
    from eagle_patch.cli.check.pair import PairReport
    from eagle_patch.cli.check.target import TargetReport

#: The JSON's values for how the hidden states are found, in plain words.
_STATES = {
    "described": "eagle-patch has a description of this architecture",
    "on the measured list": "found at start-up; this was tested on a tiny model of this kind",
    "found at start-up": "looked for at start-up; this architecture was not tested on this release",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("target", help="the model: a folder or a Hub id")
    add("draft", nargs="?", help="a head: a folder, a Hub id, or only its config.json")
    add("--json", action="store_true", help="print JSON")
    parser.epilog = (
        "It reads only configs and tensor headers, and needs no device. "
        "Exit codes: 0 it fits, 1 it will not work, 2 bad input."
    )


def run(args: argparse.Namespace) -> int:
    from eagle_patch.cli.check import pair, target

    is_alone = args.draft is None
    report = target.examine(args.target) if is_alone else pair.examine(args.target, args.draft)
    if args.json:
        print(json.dumps(asdict(report), indent=2))
    elif isinstance(report, target.TargetReport):
        _print_target(report)
    else:
        _print_pair(report, args.target)
    return 0 if report.fits else 1


def _print_target(report: "TargetReport") -> None:
    from eagle_patch.cli.check.recommendation import without_a_head

    rows = [("architecture", ", ".join(report.architectures))]
    rows += [("hidden states", _STATES.get(report.states, report.states))] * report.fits
    _print_findings([*rows, _release(report)], report.warnings)
    if not report.fits:
        print("\nIt cannot be an EAGLE-3 target here:", *report.problems, sep="\n  ")
    elif report.heads:
        _print_heads(report)
    else:
        print(
            "\nIt can be a target, but eagle-patch knows of no published head for it or its base",
            "model.\nSearch the Hugging Face Hub for its name and 'eagle3', or train a head:",
        )
        target = printable(shlex.quote(report.target))
        print(f"  eagle-patch train {target} --prompts FILE --output DIR")
    if "unknown-architecture" not in report.codes:
        has_mtp = bool(report.mtp_speculative_config)
        mtp = "the model's own MTP layer and " * has_mtp
        print(f"\nWith no head and no download, this drafts by {mtp}lookup where it can:")
        print(f"  {without_a_head(report.target)}")


def _print_heads(report: "TargetReport") -> None:
    if bases := " and ".join(report.tuned_from):
        print(
            f"\nIt can be a target. It is derived from {bases}, for which these heads are",
            "published.\nTheir drafts will be accepted less often than with the model that they",
            "were trained for:",
        )
    else:
        print("\nIt can be a target. These heads are published for it:")
    print_table([("", x.model, x.method, f"for {x.trained_for}") for x in report.heads])
    if first := report.recommended:
        pair = report.target, str(first.speculative_config["model"])
        print(
            "\nTheir weights have not been run with eagle-patch. Check one, and then launch it:",
            printable(f"eagle-patch check {shlex.join(pair)}"),
            first.command(report.target),
            sep="\n  ",
        )


def _print_pair(report: "PairReport", target: str) -> None:
    rows = [("layout", report.layout), ("method", report.method)]
    if aux := report.aux_layers:
        rows.append(("aux layers", f"{list(aux.ids)}: {aux.why}"))
        if aux.alternative:
            other = ",".join(map(str, aux.alternative))
            rows.append(("", f"if few drafts are accepted, try EAGLE_PATCH_AUX_LAYERS={other}"))
    if report.states:
        rows.append(("hidden states", _STATES.get(report.states, report.states)))
    rows += [(aspect, "fit" if fits else "DO NOT FIT") for aspect, fits in report.checks.items()]
    rows += _memory(report.memory) if report.memory else []
    rows.append(_release(report))
    rows += [("patches", f"{len(report.patches)}; --json lists them")] * bool(report.patches)
    _print_findings(rows, report.warnings)
    if report.recommended:
        print(f"\nIt fits. Launch it with:\n  {report.recommended.command(target)}")
    else:
        print("\nIt will not work:", *report.problems, sep="\n  ")


def _memory(memory: "Memory") -> list[tuple[str, str]]:
    rows = []
    if size := memory.weight_bytes:
        rows.append(("head's weights", f"{size / 2**20:,.1f} MiB in 16 bits"))
    if share := memory.kv_cache_share:
        rows.append(("KV cache", f"the head adds {share:.1%} to each token"))
    return rows


def _release(report: "PairReport | TargetReport") -> tuple[str, str]:
    if report.vllm is None:
        return "vLLM", "not installed, so only the checkpoint files were checked"
    return "vLLM", f"{report.vllm} ({'tested' if report.tested else 'not tested'})"


def _print_findings(rows: list[tuple[str, str]], warnings: list[str]) -> None:
    print_table(rows)
    for warning in warnings:
        print(f"\nWarning: {warning}")
