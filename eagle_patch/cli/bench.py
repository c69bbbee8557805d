"""Time a target with and without its draft head, and say how many speculative tokens pay."""

import argparse
import functools
import json
import shlex
import sys
import tempfile
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from eagle_patch import EaglePatchError
from eagle_patch.cli import check
from eagle_patch.cli.terminal import print_table, progress

if TYPE_CHECKING:
    from eagle_patch.trials.host import Host
    from eagle_patch.trials.timing import Run, Workload


class _LaunchFailed(Exception):
    pass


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
    from eagle_patch.trials import prompts
    from eagle_patch.trials.host import Host
    from eagle_patch.trials.timing import Workload

    asked = prompts.BUILT_IN if args.prompts is None else prompts.read(args.prompts)
    if args.batch_size > len(asked):
        raise EaglePatchError(
            f"A batch of {args.batch_size} needs as many prompts, and there are {len(asked)}. "
            "Give more with --prompts."
        )
    workload = Workload(args.target, asked, args.max_tokens, args.batch_size, args.raw)
    pair = check.examine(args.target, args.draft)
    try:
        if not pair["fits"]:
            raise _LaunchFailed(" ".join(["The pair will not work.", *pair["problems"]]))
        with progress("Looking at this machine"):
            host = Host.find(args.engine_options, accept_cpu=True)
        report = _measure(host, workload, pair, args.speculative_tokens)
    except _LaunchFailed as failure:
        print(f"eagle-patch: {failure}", file=sys.stderr)
        return 1
    if args.json:
        print(json.dumps(report, indent=2))
    else:
        _print(report, host)
    return 0


def _measure(
    host: "Host", workload: "Workload", pair: dict[str, Any], numbers: list[int]
) -> dict[str, Any]:
    from eagle_patch.trials import advice, timing

    with progress("Tokenising the prompts"):
        rows = host.ask(timing.tokenise, host, workload)

    def config(tokens: int | None) -> dict[str, Any] | None:
        return pair["speculative_config"] | {"num_speculative_tokens": tokens} if tokens else None

    @functools.cache
    def launch(tokens: int | None, ids: tuple[int, ...] | None = None) -> "Run":
        what = f"with {tokens} speculative token(s)" if tokens else "without speculation"
        with progress(f"Running {what}" + (f", from aux layers {list(ids)}" if ids else "")):
            outcome = host.run(timing.measure, host, workload, rows, config(tokens), env=_env(ids))
        if outcome.error:
            raise _LaunchFailed(f"vLLM failed {what}: {outcome.error}\n{_kept(outcome.log)}")
        result: Run = outcome.value
        return result

    # Speculation comes first, since it is what may fail.
    aux, ids, readings, trained_on = pair["aux_layers"], None, [], None
    if aux and aux["alternative"]:
        ours, other = launch(numbers[0], None), launch(numbers[0], aux["alternative"])
        for tried, result, rival in ((aux["ids"], ours, other), (aux["alternative"], other, ours)):
            readings.append({"ids": tried, "tokens_per_step": result.tokens_per_step})
            trained_on = tried if advice.is_clearly_better(result, rival) else trained_on
        ids = trained_on if trained_on != aux["ids"] else None
    runs = {tokens: launch(tokens, ids) for tokens in numbers}
    plain = launch(None)
    best = advice.recommend(runs, plain)
    return {
        "vllm": pair["vllm"],
        "host": asdict(host),
        "prompts": len(rows),
        "max_tokens": workload.max_tokens,
        "batch_size": workload.batch_size,
        "aux_layers": aux and aux | {"readings": readings, "trained_on": trained_on},
        "plain_tokens_per_second": plain.tokens_per_second,
        "runs": [advice.compare(tokens, result, plain) for tokens, result in runs.items()],
        "recommended": best and {"speculative_config": config(best), "variables": _env(ids)},
    }


def _env(ids: tuple[int, ...] | None) -> dict[str, str]:
    return {"EAGLE_PATCH_AUX_LAYERS": ",".join(map(str, ids))} if ids else {}


def _kept(log: str) -> str:
    with tempfile.NamedTemporaryFile("w", prefix="eagle-patch-", suffix=".log", delete=False) as f:
        f.write(log)
    return f"Its log is in {f.name}"


def _print(report: dict[str, Any], host: "Host") -> None:
    prompts, runs = report["prompts"], report["runs"]
    print(f"vLLM {report['vllm']} on {host}")
    print("{prompts} prompts, {batch_size} at a time, up to {max_tokens} tokens\n".format(**report))
    rows = [
        ["draft tokens", "accepted at each", "tokens/step", "tokens/s", "speed-up", "same output"],
        ["none", "", "1.00", f"{report['plain_tokens_per_second']:.1f}", "1.00", ""],
    ]
    rows += [
        [
            str(row["speculative_tokens"]),
            " ".join(f"{share:.0%}" for share in row["acceptance"]),
            f"{row['tokens_per_step']:.2f}",
            f"{row['tokens_per_second']:.1f}",
            f"{row['speed_up']:.2f}",
            f"{row['same_outputs']} of {prompts}",
        ]
        for row in runs
    ]
    print_table(rows)
    if any(row["same_outputs"] < prompts for row in runs):
        print("\nIn half precision, rounding can tip a close choice, and an output then differs.")
    if (aux := report["aux_layers"]) and aux["readings"]:
        _print_readings(aux)
    if best := report["recommended"]:
        variables = " ".join(map("=".join, ({"EAGLE_PATCH": "1"} | best["variables"]).items()))
        config = shlex.quote(json.dumps(best["speculative_config"]))
        print(f"\nLaunch with {variables} and:\n  --speculative-config {config}")
    else:
        print("\nSpeculation does not pay for this pair, on these prompts at this batch size.")


def _print_readings(aux: dict[str, Any]) -> None:
    tried = (f"{list(r['ids'])} gives {r['tokens_per_step']:.2f}" for r in aux["readings"])
    print(f"\nThe config's aux layers can be read in two ways: {' and '.join(tried)} tokens/step.")
    if aux["trained_on"] is None:
        print("That is too close to tell which the head was trained on. Try more prompts.")
    else:
        default = "as assumed" if aux["trained_on"] == aux["ids"] else "which the table uses"
        print(f"The head was trained on {list(aux['trained_on'])}, {default}.")
