"""``vllm serve`` under a mixed load, with a cache that is too small for it: ``make load``."""

import argparse
import json
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import psutil

from benchmarks import general_pair
from benchmarks.general_pair import GeneralPair
from benchmarks.load_requests import (
    BLOCK,
    LONGEST_ANSWER,
    LONGEST_PROMPT,
    Answer,
    Request,
    requests,
    send,
)
from eagle_patch_reference.pairs import Workshop
from eagle_patch_reference.server import Server, serve

CONCURRENCY = 32
_PARTS = 5
#: Logits this close are in either order in float32, depending on the batch.
_TIE = 1e-5
_SECONDS_TO_DRAIN = 60


@dataclass
class Report:
    errors: list[str] = field(default_factory=list)
    compared: int = 0
    #: Greedy outputs that differ from stock vLLM's without speculation: at a tie, and otherwise.
    tied: int = 0
    different: list[str] = field(default_factory=list)
    preemptions: int = 0
    #: Requests that the engine still holds at the end.
    left_over: int = 0
    #: These two have an entry for each fifth of the requests.
    tokens_per_step: list[float] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)


def context(scale: int) -> int:
    return LONGEST_PROMPT * scale + LONGEST_ANSWER + 2 * BLOCK


def run(pair: GeneralPair, count: int, scale: int, logs: Path, ranks: int = 1) -> Report:
    """``ranks`` are data-parallel, and only for the server with the draft."""
    command = [str(pair.target), "--enforce-eager", "--dtype=float32"]
    command += [f"--max-model-len={context(scale)}", f"--max-num-seqs={CONCURRENCY}"]
    command += [f"--max-num-batched-tokens={256 * scale}", f"--block-size={BLOCK}"]
    # Room for about half of the requests in flight.
    blocks = CONCURRENCY // 2 * (LONGEST_PROMPT * scale + LONGEST_ANSWER) // 2 // BLOCK
    speculating = [*command, f"--num-gpu-blocks-override={blocks}"]
    speculating += ["--speculative-config", json.dumps(pair.speculative_config)]
    speculating += [f"--data-parallel-size={ranks}"]
    report, work = Report(), requests(count, scale)

    with serve(speculating, {"EAGLE_PATCH": "1"}, logs / "patched.log") as server:
        answers = _load(server, work, report)
    greedy = [(r, a) for r, a in zip(work, answers, strict=True) if r.is_comparable]
    with serve(command, {"EAGLE_PATCH": "0"}, logs / "stock.log") as server:
        plain = _without_a_draft(server, [request for request, _ in greedy], report)
    for (request, answer), wanted in zip(greedy, plain, strict=True):
        report.compared += 1
        if answer.agrees_with(wanted):
            continue
        if _parts_at_a_tie(pair, request.body["prompt"], answer.tokens, wanted.tokens):
            report.tied += 1
        else:
            report.different.append(f"{answer}, and not {wanted}, for {request.body}")
    log = (logs / "patched.log").read_text()
    report.errors += [line for line in log.splitlines() if "ERROR" in line]
    return report


def _without_a_draft(server: Server, work: list[Request], report: Report) -> list[Answer]:
    """Stock vLLM may lose the mask of allowed tokens of a request that is not alone."""
    ask = partial(send, server, report.errors)
    together = {i: x for i, x in enumerate(work) if "allowed_token_ids" not in x.body}
    with ThreadPoolExecutor(CONCURRENCY) as pool:
        found = dict(zip(together, pool.map(ask, together.values()), strict=True))
    return [found.get(i) or ask(request) for i, request in enumerate(work)]


def _load(server: Server, work: list[Request], report: Report) -> list[Answer]:
    answers, before = [], server.counts()
    with ThreadPoolExecutor(CONCURRENCY) as pool:
        for answer in pool.map(partial(send, server, report.errors), work):
            answers.append(answer)
            if len(answers) * _PARTS // len(work) > len(report.megabytes):
                now, top = server.counts(), psutil.Process(server.pid)
                report.tokens_per_step.append(1 + (now[1] - before[1]) / max(now[0] - before[0], 1))
                family = top, *top.children(recursive=True)
                report.megabytes.append(sum(p.memory_info().rss for p in family) / 1e6)
                before = now
    # The gauges move only when the engine steps.
    for _ in range(_SECONDS_TO_DRAIN):
        send(server, report.errors, next(r for r in work if not r.aborted))
        report.left_over = int(sum(server.metrics("num_requests_running", "num_requests_waiting")))
        if not report.left_over:
            break
        time.sleep(1)
    report.preemptions = int(*server.metrics("num_preemptions_total"))
    return answers


def _parts_at_a_tie(pair: GeneralPair, prompt: list[int], one: list[int], other: list[int]) -> bool:
    for at, (ours, theirs) in enumerate(zip(one, other, strict=False)):
        if ours != theirs:
            logits = pair.logits([prompt + one[:at]])[0, -1]
            return bool(abs(logits[ours] - logits[theirs]) < _TIE)
    return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=2000)
    parser.add_argument("--scales", type=int, nargs="+", default=[1, 10], help="of prompt length")
    args = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="eagle-patch-load-"))
    print(f"The models and the servers' logs are in {folder}")
    pair = general_pair.build(Workshop(folder), "deepseek_v3", context(max(args.scales)))
    for scale in args.scales:
        report = run(pair, args.requests, scale, folder)
        print(
            f"\n{args.requests} requests, with prompts of up to {LONGEST_PROMPT * scale} tokens\n"
            f"  errors           {len(report.errors)} {' '.join(report.errors[:3])}\n"
            f"  greedy outputs   {len(report.different)} of {report.compared} differ, "
            f"and {report.tied} more at a tie\n"
            f"  pre-emptions     {report.preemptions}\n"
            f"  left over        {report.left_over}\n"
            f"  tokens per step  {' '.join(f'{x:.2f}' for x in report.tokens_per_step)}\n"
            f"  memory, MB       {' '.join(f'{x:.0f}' for x in report.megabytes)}",
            flush=True,
        )
        if report.errors or report.different or report.left_over:
            print(*report.different[:3], sep="\n")
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
