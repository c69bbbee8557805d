"""Train an EAGLE-3 head on a model's own answers to your prompts, and measure it."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from eagle_patch.cli.arguments import add_prompt_options, positive


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("target", help="the model: a folder or a Hub id")
    add_prompt_options(parser, are_required=True, max_tokens=256)
    add("--output", type=Path, required=True, metavar="DIR", help="a new folder for the head")
    add("--from", dest="start", metavar="HEAD", help="an EAGLE-3 head to adapt")
    add(
        "--epochs",
        type=positive,
        default=6,
        metavar="N",
        help="how often training goes through the answers (default: 6)",
    )
    add(
        "--speculative-tokens",
        type=positive,
        default=3,
        metavar="N",
        help="the draft length at which heads are measured (default: 3)",
    )
    add(
        "--work-dir",
        type=Path,
        metavar="DIR",
        help="for the states (default: the output, with .work)",
    )
    add("--keep-states", action="store_true", help="do not remove that folder at the end")
    add("--json", action="store_true", help="print JSON")
    parser.set_defaults(engine_options=[])
    parser.allow_abbrev = False
    parser.epilog = (
        "Other options after TARGET are passed to vLLM, such as -tp 8 or --max-model-len 4096. "
        "Exit codes: 0 the head is better, 1 it is not or vLLM failed, 2 bad input or a full disk."
    )


def run(args: argparse.Namespace) -> int:
    from eagle_patch.cli.host import require_vllm

    require_vllm()  # which brings torch
    from eagle_patch.cli.train import steps
    from eagle_patch.training.ranks import join

    if not (ranks := join()).is_first:
        steps.assist(ranks)
        return 0
    report = steps.lead(args, ranks)
    print(json.dumps(asdict(report), indent=2) if args.json else report)
    return int(not report.is_better)
