"""Time a target with and without its draft head, and say how many speculative tokens pay."""

import argparse
import json
import shlex
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from eagle_patch import EaglePatchError
from eagle_patch.cli.terminal import print_table, progress

if TYPE_CHECKING:
    from eagle_patch.evaluation.pair import PairReport
    from eagle_patch.evaluation.sweep import BenchReport, TriedAuxLayers


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("target", help="the model: a folder or a Hub id")
    add("draft", help="its EAGLE head: a folder or a Hub id")
    add("--prompts", metavar="FILE", help="a prompt on each line, as text or JSON; - is stdin")
    add("--raw", action="store_true", help="do not put text prompts in the chat template")
    add(
        "--speculative-tokens",
        type=_positives,
        default=[1, 2, 3, 4],
        metavar="N,N",
        help="the numbers to try (default: 1,2,3,4)",
    )
    number: dict[str, Any] = {"type": _positive, "metavar": "N"}
    add("--max-tokens", **number, default=128, help="for each answer (default: 128)")
    add("--batch-size", **number, default=1, help="prompts that run together (default: 1)")
    add("--json", action="store_true", help="print JSON")
    parser.set_defaults(engine_options=[])
    parser.allow_abbrev = False
    parser.epilog = (
        "Any other option after DRAFT is vLLM's, such as -tp 8 or --max-model-len 4096. "
        "Exit codes: 0 measured, 1 the pair does not run, 2 bad input."
    )


def _positive(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _positives(text: str) -> list[int]:
    return sorted(set(map(_positive, text.split(","))))


def run(args: argparse.Namespace) -> int:
    from eagle_patch.evaluation import prompts, sweep
    from eagle_patch.evaluation.host import Host
    from eagle_patch.evaluation.pair import examine
    from eagle_patch.evaluation.timing import Workload

    asked = prompts.BUILT_IN if args.prompts is None else prompts.read(args.prompts)
    if args.batch_size > len(asked):
        raise EaglePatchError(
            f"A batch of {args.batch_size} needs as many prompts, and there are {len(asked)}. "
            "Give more with --prompts."
        )
    workload = Workload(args.target, asked, args.max_tokens, args.batch_size, args.raw)
    try:
        # Twice, because only vLLM can read its options, and it takes seconds to load.
        _require_fit(examine(args.target, args.draft))
        with progress("Looking at this machine"):
            host = Host.find(args.engine_options, accept_cpu=True)
            pair = _require_fit(examine(args.target, args.draft, *host.parallel_sizes()))
        report = sweep.measure(host, workload, pair, args.speculative_tokens, progress)
    except sweep.LaunchFailed as failure:
        print(f"eagle-patch: {failure}", file=sys.stderr)
        return 1
    if args.json:
        print(json.dumps(asdict(report), indent=2))
    else:
        _print(report)
    return 0


def _require_fit(pair: "PairReport") -> "PairReport":
    from eagle_patch.evaluation.sweep import LaunchFailed

    if not pair.fits:
        raise LaunchFailed(" ".join(["The pair will not work.", *pair.problems]))
    return pair


def _print(report: "BenchReport") -> None:
    print(f"vLLM {report.vllm} on {report.host}")
    workload = f"{report.batch_size} at a time, up to {report.max_tokens} tokens"
    print(f"{report.prompts} prompts, {workload}\n")
    rows = [
        ["draft tokens", "accepted at each", "tokens/step", "tokens/s", "speed-up", "same output"],
        ["none", "", "1.00", f"{report.plain_tokens_per_second:.1f}", "1.00", ""],
    ]
    rows += [
        [
            str(row.speculative_tokens),
            " ".join(f"{share:.0%}" for share in row.acceptance),
            f"{row.tokens_per_step:.2f}",
            f"{row.tokens_per_second:.1f}",
            f"{row.speed_up:.2f}",
            f"{row.same_outputs} of {report.prompts}",
        ]
        for row in report.runs
    ]
    print_table(rows)
    if any(row.same_outputs < report.prompts for row in report.runs):
        print("\nIn half precision, rounding can tip a close choice, and an output then differs.")
    if report.aux_layers and report.aux_layers.readings:
        _print_readings(report.aux_layers)
    for doubt in report.doubts:
        tried = (f"{doubt.variable}={x} gives {n:.2f}" for x, n in doubt.tokens_per_step.items())
        verdict = f"The table uses {doubt.better}." if doubt.better else "It is too close to tell."
        print(f"\n{doubt.why} {' and '.join(tried)} tokens/step. {verdict}")
    if best := report.recommended:
        variables = " ".join(map("=".join, ({"EAGLE_PATCH": "1"} | best.variables).items()))
        config = shlex.quote(json.dumps(best.speculative_config))
        print(f"\nLaunch with {variables} and:\n  --speculative-config {config}")
    else:
        print("\nSpeculation does not pay for this pair, on these prompts at this batch size.")


def _print_readings(aux: "TriedAuxLayers") -> None:
    tried = (f"{list(x.ids)} gives {x.tokens_per_step:.2f}" for x in aux.readings)
    print(f"\nThe config's aux layers can be read in two ways: {' and '.join(tried)} tokens/step.")
    if aux.trained_on is None:
        print("That is too close to tell which the head was trained on. Try more prompts.")
    else:
        default = "as assumed" if aux.trained_on == aux.ids else "which the table uses"
        print(f"The head was trained on {list(aux.trained_on)}, {default}.")
