"""``vllm serve`` under a mixed load, with a cache that is too small for it: ``make load``."""

import argparse
import json
import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from benchmarks import general_pair
from benchmarks.general_pair import VOCAB_SIZE, GeneralPair
from eagle_patch_reference.pairs import Workshop
from eagle_patch_reference.server import Server, serve

CONCURRENCY = 32
_LONGEST_PROMPT, _LONGEST_ANSWER, _BLOCK, _PARTS = 48, 32, 16, 5
#: Logits this close are in either order in float32, depending on the batch.
_TIE = 1e-5
_SECONDS_TO_DRAIN = 60


@dataclass(frozen=True)
class Request:
    body: dict[str, Any]
    #: The client hangs up after the first chunk.
    aborted: bool

    @property
    def is_comparable(self) -> bool:
        return self.body["temperature"] == 0 and not self.aborted


@dataclass
class Report:
    errors: list[str] = field(default_factory=list)
    compared: int = 0
    #: Greedy outputs that differ from stock vLLM's without speculation: at a tie, and otherwise.
    tied: int = 0
    different: int = 0
    preemptions: int = 0
    #: Requests that the engine still holds at the end.
    left_over: int = 0
    #: These two have an entry for each fifth of the requests.
    tokens_per_step: list[float] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)


def requests(count: int, scale: int) -> list[Request]:
    rng = random.Random(0)
    common = rng.choices(range(VOCAB_SIZE), k=_BLOCK * scale)

    def one() -> Request:
        prompt = rng.choices(range(VOCAB_SIZE), k=rng.randint(2 * scale, _LONGEST_PROMPT * scale))
        if rng.random() < 0.25:  # for the prefix cache
            prompt = (common + prompt)[: len(prompt)]
        body = {"prompt": prompt, "max_tokens": rng.randint(1, _LONGEST_ANSWER), "temperature": 0}
        sampling = {
            "temperature": 0.1,
            "top_p": rng.choice([1, 0.9]),
            "top_k": rng.choice([-1, 20]),
        }
        aborted = rng.random() < 0.1
        streaming = {"stream": aborted or rng.random() < 0.4}
        return Request(body | streaming | (sampling if rng.random() < 0.35 else {}), aborted)

    return [one() for _ in range(count)]


def send(server: Server, errors: list[str], request: Request) -> list[int]:
    text = ""
    try:
        with server.open("/v1/completions", request.body) as response:
            for line in response:
                chunk = line.removeprefix(b"data:").strip()
                if chunk.startswith(b"{"):
                    text += json.loads(chunk)["choices"][0]["text"]
                    if request.aborted:
                        return []
    except (OSError, KeyError) as error:
        errors.append(repr(error))
    tokens = list(map(int, text.split()))
    if len(tokens) != request.body["max_tokens"]:
        errors.append(f"{len(tokens)} tokens, not {request.body['max_tokens']}")
    return tokens


def context(scale: int) -> int:
    return _LONGEST_PROMPT * scale + _LONGEST_ANSWER + 2 * _BLOCK


def run(pair: GeneralPair, count: int, scale: int, logs: Path) -> Report:
    command = [str(pair.target), "--enforce-eager", "--dtype=float32"]
    command += [f"--max-model-len={context(scale)}", f"--max-num-seqs={CONCURRENCY}"]
    command += [f"--max-num-batched-tokens={256 * scale}", f"--block-size={_BLOCK}"]
    # Room for about half of the requests in flight.
    blocks = CONCURRENCY // 2 * (_LONGEST_PROMPT * scale + _LONGEST_ANSWER) // 2 // _BLOCK
    speculating = [*command, f"--num-gpu-blocks-override={blocks}"]
    speculating += ["--speculative-config", json.dumps(pair.speculative_config)]
    report, work = Report(), requests(count, scale)

    with serve(speculating, {"EAGLE_PATCH": "1"}, logs / "patched.log") as server:
        answers = _load(server, work, report)
    greedy = [(r, a) for r, a in zip(work, answers, strict=True) if r.is_comparable]
    with (
        serve(command, {"EAGLE_PATCH": "0"}, logs / "stock.log") as server,
        ThreadPoolExecutor(CONCURRENCY) as pool,
    ):
        plain = pool.map(partial(send, server, report.errors), [r for r, _ in greedy])
        for (request, answer), wanted in zip(greedy, plain, strict=True):
            report.compared += 1
            if answer != wanted:
                tied = _parts_at_a_tie(pair, request.body["prompt"], answer, wanted)
                report.tied += tied
                report.different += not tied
    log = (logs / "patched.log").read_text()
    report.errors += [line for line in log.splitlines() if "ERROR" in line]
    return report


def _load(server: Server, work: list[Request], report: Report) -> list[list[int]]:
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
            f"\n{args.requests} requests, with prompts of up to {_LONGEST_PROMPT * scale} tokens\n"
            f"  errors           {len(report.errors)} {' '.join(report.errors[:3])}\n"
            f"  greedy outputs   {report.different} of {report.compared} differ, "
            f"and {report.tied} more at a tie\n"
            f"  pre-emptions     {report.preemptions}\n"
            f"  left over        {report.left_over}\n"
            f"  tokens per step  {' '.join(f'{x:.2f}' for x in report.tokens_per_step)}\n"
            f"  memory, MB       {' '.join(f'{x:.0f}' for x in report.megabytes)}",
            flush=True,
        )
        if report.errors or report.different or report.left_over:
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
