"""Serves one target in several ways, and times the servers in turns.

A machine's speed drifts within minutes, so all of them stay up, and each gets a prompt in its turn.
"""

import json
import os
import re
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from eagle_patch_reference.server import Exited, Server, serve

_LIMITS = "--max-model-len", "512", "--max-num-seqs", "32", "--no-enable-prefix-caching"
_ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    # vLLM's n-gram method sets OpenMP's threads to Numba's number, for the whole engine.
    "NUMBA_NUM_THREADS": "1",
    "VLLM_CPU_OMP_THREADS_BIND": "nobind",
    "VLLM_CPU_KVCACHE_SPACE": "1",
}
_METRICS = "spec_decode_num_accepted_tokens_total", "request_decode_time_seconds_sum"


@dataclass(frozen=True)
class Launch:
    name: str
    options: tuple[str, ...] = ()
    env: Mapping[str, str] = field(default_factory=lambda: {"EAGLE_PATCH": "0"})
    dtype: str = "bfloat16"

    def arguments(self, target: Path) -> list[str]:
        return [str(target), "--dtype", self.dtype, *_LIMITS, *self.options]

    def log(self, target: Path) -> Path:
        return target.with_name(re.sub(r"\W+", "-", self.name) + ".log")

    @contextmanager
    def serve(self, target: Path) -> Iterator[Server]:
        env = {**_ONE_THREAD, **self.env, "PYTHONPATH": str(Path(__file__).parents[2])}
        with serve(self.arguments(target), env, self.log(target), on_reference=False) as server:
            yield server


STOCK = Launch("stock vLLM, no head")
AUTO = Launch("EAGLE_PATCH=auto", env={"EAGLE_PATCH": "auto"})
MATMUL = Launch("our matmul, no head", ("--worker-cls", "examples.demo.matmul_only.Worker"))


def with_head(head: Path, name: str = "eagle-patch", tokens: int | None = None) -> Launch:
    """Without a number of ``tokens``, it has lookup and an automatic draft length."""
    config = {"model": str(head)} | ({"num_speculative_tokens": tokens} if tokens else {})
    return Launch(name, ("--speculative-config", json.dumps(config)), {"EAGLE_PATCH": "1"})


def in_float32(launch: Launch) -> Launch:
    return replace(launch, name=f"{launch.name}, float32", dtype="float32")


@contextmanager
def running(target: Path, launches: Sequence[Launch]) -> Iterator[dict[str, Server]]:
    def start(launch: Launch) -> Server:
        try:
            server = stack.enter_context(launch.serve(target))
        except Exited:
            sys.exit(f"A server did not start: see {launch.log(target)}")
        _ask(server, "Hello", 16)
        print(f"  started: {launch.name}", flush=True)
        return server

    with ExitStack() as stack, ThreadPoolExecutor(os.cpu_count()) as pool:
        yield dict(zip((x.name for x in launches), pool.map(start, launches), strict=True))


@dataclass
class Result:
    answers: list[str] = field(default_factory=list)
    tokens: int = 0
    seconds: float = 0
    #: These two leave out the step that reads each prompt.
    steps: float = 0
    step_seconds: float = 0

    @property
    def speed(self) -> float:
        return self.tokens / self.seconds

    @property
    def tokens_per_step(self) -> float:
        return (self.tokens - len(self.answers)) / self.steps

    @property
    def step_milliseconds(self) -> float:
        return 1000 * self.step_seconds / self.steps


def race(
    servers: Mapping[str, Server], prompts: Sequence[str], at_once: int = 1, tokens: int = 96
) -> dict[str, Result]:
    """Greedy answers, timed from the request to the response."""
    results = {name: Result() for name in servers}
    with ThreadPoolExecutor(at_once) as pool:
        for first in range(0, len(prompts), at_once):
            batch = prompts[first : first + at_once]
            for name, server in servers.items():
                result, before, started = results[name], server.metrics(*_METRICS), time.monotonic()
                answers = list(pool.map(_ask, [server] * at_once, batch, [tokens] * at_once))
                result.seconds += time.monotonic() - started
                after, generated = server.metrics(*_METRICS), sum(count for _, count in answers)
                result.answers += [text for text, _ in answers]
                result.tokens += generated
                result.steps += generated - len(batch) - (after[0] - before[0])
                result.step_seconds += after[1] - before[1]
    return results


def _ask(server: Server, prompt: str, tokens: int) -> tuple[str, int]:
    request = {"messages": [{"role": "user", "content": prompt}], "temperature": 0}
    response = server.post("/v1/chat/completions", request | {"max_tokens": tokens})
    return response["choices"][0]["message"]["content"], response["usage"]["completion_tokens"]


def processor() -> str:
    from cpuinfo import get_cpu_info

    from eagle_patch_ops.linear import BEST, INSTRUCTION_SETS

    return f"one thread of {get_cpu_info()['brand_raw']} ({INSTRUCTION_SETS[BEST]})"
