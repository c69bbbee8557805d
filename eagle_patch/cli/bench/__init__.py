"""Measure a model's speed with and without its draft head, and recommend a launch."""

import argparse
import json
import math
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from eagle_patch.cli.arguments import add_prompt_options, positive
from eagle_patch.cli.errors import LaunchFailed
from eagle_patch.cli.terminal import progress

if TYPE_CHECKING:
    from eagle_patch.cli.check.pair import PairReport


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("target", help="the model: a folder or a Hub id")
    add("draft", help="its EAGLE head: a folder or a Hub id")
    add_prompt_options(parser, are_required=False, max_tokens=128)
    add(
        "--speculative-tokens",
        type=_positives,
        default=[1, 2, 3, 4],
        metavar="N,N",
        help="the draft lengths to try (default: 1,2,3,4)",
    )
    add(
        "--batch-size",
        type=_positives,
        default=[1],
        metavar="N,N",
        help="how many prompts run together, such as 1,8,32 (default: 1)",
    )
    add(
        "--temperature",
        type=_temperature,
        default=0.0,
        metavar="T",
        help="the sampling temperature (default: 0, greedy)",
    )
    add("--plot", type=Path, metavar="FILE", help="draw speed-up against load, as PNG, SVG or PDF")
    add("--json", action="store_true", help="print JSON")
    parser.set_defaults(engine_options=[])
    parser.allow_abbrev = False
    parser.epilog = (
        "Other options after DRAFT are passed to vLLM, such as -tp 8 or --max-model-len 4096. "
        "Exit codes: 0 measured, 1 the pair does not run, 2 bad input."
    )


def _positives(text: str) -> list[int]:
    return sorted(set(map(positive, text.split(","))))


def _temperature(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of 0 or more")


def run(args: argparse.Namespace) -> int:
    from eagle_patch.cli.bench import plot, prompts, sweep
    from eagle_patch.cli.bench.table import print_report
    from eagle_patch.cli.bench.workload import Workload
    from eagle_patch.cli.check.pair import examine
    from eagle_patch.cli.host import Host

    asked, loads = prompts.choose(args.prompts, args.batch_size)
    workload = Workload(args.target, asked, args.max_tokens, loads, args.temperature, args.raw)
    if args.plot:
        plot.require_possible(args.plot)
    # Twice, because only vLLM can read its options, and it takes seconds to load.
    _require_fit(examine(args.target, args.draft))
    with progress("Looking at this machine"):
        host = Host.find(args.engine_options)
        pair = _require_fit(examine(args.target, args.draft, *host.parallel_sizes))
    report = sweep.measure(host, workload, pair, args.speculative_tokens, progress)
    if args.json:
        print(json.dumps(asdict(report), indent=2))
    else:
        print_report(report, args.target)
    if args.plot:
        plot.draw(report.loads, args.plot)
    return 0


def _require_fit(pair: "PairReport") -> "PairReport":
    if not pair.fits:
        raise LaunchFailed(" ".join(["The pair will not work.", *pair.problems]))
    return pair
