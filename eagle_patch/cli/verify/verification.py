"""Runs one of ``verify``'s checks, and judges it."""

import functools
import os
import random
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from packaging.version import Version

from eagle_patch.backends import DraftBackend, Phase, Step, register_backend, selection
from eagle_patch.cli.host import Host
from eagle_patch.cli.verify import tiny_pairs
from eagle_patch.cli.verify.checks import CHECKS, Check
from eagle_patch.core.install import Install
from eagle_patch_reference import engine, soak
from eagle_patch_reference.pairs import Pair, Workshop

#: The share of memory is small, so that the device need not be empty.
_OPTIONS = {"dtype": "bfloat16", "enforce_eager": False, "gpu_memory_utilization": 0.25}
_TIMEOUT = 1800
_LOG_LINES = 200
_SOAK_ROUNDS = 8
_BACKEND_CALLED = "verify's backend was asked for a step's metadata"


@dataclass(frozen=True)
class Verdict:
    #: ``pass``, ``fail`` or ``skipped``.
    result: str
    reason: str
    #: The end of vLLM's, unless the check passed.
    log: str | None = None


@dataclass(frozen=True, kw_only=True)
class Result(Verdict):
    name: str
    shows: str
    seconds: float


def quiet_workshop(folder: Path) -> Workshop:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.set_num_threads(1)  # for models this small, more only wait for each other
    return Workshop(folder)


def run(name: str, host: Host, workshop: Workshop) -> Result:
    check, started = CHECKS[name], time.monotonic()
    verdict = _judge(check, host, workshop)
    seconds = round(time.monotonic() - started, 1)
    return Result(**vars(verdict), name=name, shows=check.shows, seconds=seconds)


def _judge(check: Check, host: Host, workshop: Workshop) -> Verdict:
    if check.build is None:
        outcome = host.run(_try_op, timeout=_TIMEOUT)
        return Verdict("fail", outcome.error, _tail(outcome)) if outcome.error else outcome.value
    if host.devices < (needed := check.options.get("pipeline_parallel_size", 1)):
        return Verdict("skipped", f"it needs {needed} devices")
    pair = check.build(tiny_pairs, workshop)
    options = _OPTIONS | (engine.with_graphs() if host.is_fallback else {}) | check.options
    if check.is_soak:
        return _judge_soak(host, pair, options)
    outcome = host.run(_generate, host, pair, options, check.with_backend, timeout=_TIMEOUT)

    if refusal := _refusal(outcome):
        return Verdict("skipped", refusal)
    if fault := _fault(outcome, pair):
        stock = _run_on_stock(_generate, host, pair, options)
        if error := _fault(stock, pair, drafting=False):
            return _stock_fails(error, stock)
        return Verdict("fail", fault, _tail(outcome))
    if check.with_backend and _BACKEND_CALLED not in outcome.log:
        return Verdict("fail", "this platform's drafter never calls a backend", _tail(outcome))
    return _passed(_counted(pair.counts), outcome)


def _judge_soak(host: Host, pair: Pair, options: dict[str, Any]) -> Verdict:
    stock = _run_on_stock(_answer_alone, host, pair, options)
    if stock.error:
        return _stock_fails(stock.error, stock)
    outcome = host.run(_search, host, pair, options, stock.value, timeout=_TIMEOUT)
    if refusal := _refusal(outcome):
        return Verdict("skipped", refusal)
    if fault := outcome.error or outcome.value.fault:
        return Verdict("fail", fault, _tail(outcome))
    if not outcome.value.accepted:
        return Verdict("fail", "no draft token was accepted", _tail(outcome))
    requests = sum(len(one.traffic) for one in stock.value)
    return _passed(f"{requests} requests, {outcome.value.accepted} tokens accepted", outcome)


def _run_on_stock(work: Any, host: Host, pair: Pair, options: dict[str, Any]) -> Any:
    plain = options | {"speculative_config": None}
    return host.run(work, host, pair, plain, env={"EAGLE_PATCH": "0"}, timeout=_TIMEOUT)


def _stock_fails(error: str, stock: Any) -> Verdict:
    return Verdict("skipped", f"stock vLLM fails even without a draft: {error}", _tail(stock))


def _passed(reason: str, outcome: Any) -> Verdict:
    return Verdict("pass", reason + (", with emulated graphs" if outcome.replayed else ""))


def _refusal(outcome: Any) -> Any:
    return outcome.problems.get("release-too-old") or outcome.problems.get("no-kernel")


def _fault(outcome: Any, pair: Pair, drafting: bool = True) -> str | None:
    if outcome.error:
        return str(outcome.error)
    if outcome.value.completions != pair.completions:
        return "the tokens differ from Transformers'"
    if drafting and outcome.value.counts != pair.counts:
        return f"{_counted(outcome.value.counts)}; it should be {_counted(pair.counts)}"
    return None


def _counted(counts: tuple[int, list[int]]) -> str:
    return f"{' + '.join(map(str, counts[1] or [0]))} tokens accepted from {counts[0]} drafts"


def _tail(outcome: Any) -> str:
    return "\n".join(outcome.log.splitlines()[-_LOG_LINES:])


def _start(host: Host, pair: Pair, options: dict[str, Any]) -> Any:
    if host.is_fallback:  # so that nothing compiled for it is left in vLLM's own cache
        os.environ.setdefault("VLLM_CACHE_ROOT", str(pair.draft.with_suffix(".cache")))
    os.environ.setdefault("VLLM_CPU_KVCACHE_SPACE", "1")  # vLLM's CPU build would take half of all
    return engine.start(host.options(engine.arguments(pair, **options)))


def _generate(
    host: Host, pair: Pair, options: dict[str, Any], with_backend: bool = False
) -> engine.Generated:
    if with_backend:
        register_backend(_Witness())
    return engine.complete(_start(host, pair, options), pair.prompts, len(pair.completions[0]))


def _answer_alone(host: Host, pair: Pair, options: dict[str, Any]) -> list[soak.Round]:
    from vllm.platforms import current_platform

    llm, rng = _start(host, pair, options), random.Random(0)
    limit = llm.llm_engine.model_config.max_model_len
    drawn = (soak.draw_traffic(rng, pair, limit, rounds_off=True) for _ in range(_SOAK_ROUNDS))
    release = Install.find().release
    is_hit = current_platform.device_type == "cpu" and release and release < Version("0.11.1")
    return [soak.answer_alone(llm, soak.without_seeds(x) if is_hit else x) for x in drawn]


def _search(
    host: Host, pair: Pair, options: dict[str, Any], rounds: list[soak.Round]
) -> soak.Finding:
    return soak.search(_start(host, pair, options), rounds, rounds_off=True)


class _Witness(DraftBackend):
    """Leaves the work to the platform's own backend, which registering this one displaces."""

    @functools.cached_property
    def _own(self) -> DraftBackend:
        return selection.from_entry_point() or DraftBackend()

    def build(self, step: Step) -> Any:
        if step.phase in (Phase.FIRST_PASS, Phase.DECODE):
            print(_BACKEND_CALLED, flush=True)
        return self._own.build(step)

    def after_step(self, step: Step, metadata: Any) -> None:
        self._own.after_step(step, metadata)


def _try_op() -> Verdict:
    from vllm.platforms import current_platform

    from eagle_patch_ops import live_kernel

    device, rows, vocab_size = current_platform.device_type, 300, 50
    torch.manual_seed(0)
    sampled = torch.randint(vocab_size, (rows, 4), dtype=torch.int32)
    sampled[torch.arange(4) >= torch.randint(5, (rows, 1))] = -1
    discard, backup = torch.rand(rows) < 0.2, torch.arange(rows, dtype=torch.int32)
    valid: list[list[int]] = [
        [] if gone else row[row >= 0].tolist() for row, gone in zip(sampled, discard, strict=True)
    ]
    wanted = [[row[-1] if row else i for i, row in enumerate(valid)], list(map(len, valid))]

    sampled, discard, backup = (tensor.to(device) for tensor in (sampled, discard, backup))
    indices, ops = discard.nonzero()[:, 0], torch.ops.eagle_patch
    results = (
        ops.next_tokens_by_mask(sampled, discard, backup, vocab_size),
        ops.next_tokens_by_index(sampled, indices, len(indices), backup, vocab_size),
    )
    right = all([tensor.tolist() for tensor in result] == wanted for result in results)
    kernel = f"the {live_kernel(device)} kernel is {'right' if right else 'wrong'} on {rows} rows"
    return Verdict("pass" if right else "fail", kernel)
