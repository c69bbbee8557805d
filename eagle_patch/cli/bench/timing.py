"""Times a workload in one engine, under each of several ways to draft."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from eagle_patch.cli.bench.workload import Workload
from eagle_patch.cli.host import Host
from eagle_patch.draft_control.record import DRAFT_WITH
from eagle_patch.launch import manifest
from eagle_patch_reference import engine

_WARM_UP_TOKENS = 16


class Setting(NamedTuple):
    #: None is ``auto``.
    length: int | None
    uses_lookup: bool = False


AUTO, AUTO_WITH_LOOKUP = Setting(None), Setting(None, uses_lookup=True)


@dataclass
class Run:
    completions: list[list[int]] = field(default_factory=list)
    seconds: float = 0
    drafts: int = 0
    #: For each position.
    accepted: list[int] = field(default_factory=list)
    #: Summed over the requests, and without the one that gave each its first token.
    steps: int = 0
    #: For each request, the mean time between its tokens.
    token_seconds: list[float] = field(default_factory=list)

    @property
    def tokens_per_second(self) -> float:
        return sum(map(len, self.completions)) / self.seconds

    @property
    def tokens_per_step(self) -> float:
        return 1 + sum(self.accepted) / max(self.steps, self.drafts, 1)


#: By batch size, and by setting. None is the engine as it was launched.
Runs = dict[int, dict[Setting | None, Run]]


def measure(
    host: Host,
    workload: Workload,
    rows: list[list[int]],
    speculative: dict[str, Any] | None,
    settings: Sequence[Setting | None] = (None,),
) -> Runs:
    """The settings take turns with each batch, so that a change in the machine affects all."""
    llm = engine.start(host.options({"model": workload.target, "speculative_config": speculative}))
    settings = [x for x in settings if x is None or _can_be_launched(llm, x)]
    runs: Runs = {size: {setting: Run() for setting in settings} for size in workload.loads}

    def run(setting: Setting | None, batch: list[list[int]], tokens: int, into: Run) -> None:
        if setting is not None:
            draft_with(llm, *setting)
        llm.reset_prefix_cache()
        time_batch(llm, batch, tokens, workload.temperature, into)

    for size, count in workload.loads.items():
        for setting in settings:
            run(setting, rows[:size], _WARM_UP_TOKENS, Run())
        for first in range(0, count, size):
            for setting, total in runs[size].items():
                run(setting, rows[:count][first : first + size], workload.max_tokens, total)
    return runs


def _can_be_launched(llm: Any, setting: Setting) -> bool:
    plan = manifest.plan_of(llm.llm_engine.vllm_config)
    assert plan, "only a patched EAGLE launch is given settings"
    drafting = plan.launch.drafting
    return not (
        (setting.length == 0 and plan.launch.is_recurrent)
        or (setting.length is None and drafting.vllms_tuning)
        or (setting.uses_lookup and drafting.probabilistic_by)
    )


def time_batch(llm: Any, batch: list[list[int]], tokens: int, temperature: float, run: Run) -> None:
    from vllm import SamplingParams

    core, before, started = llm.llm_engine, engine.counters(llm), time.perf_counter()
    names = [str(next(llm.request_counter)) for _ in batch]
    for name, row in zip(names, batch, strict=True):
        sampling = SamplingParams(temperature=temperature, max_tokens=tokens, detokenize=False)
        core.add_request(name, {"prompt_token_ids": row}, sampling)
    times: dict[str, list[float]] = {name: [] for name in names}
    completions = {}
    while core.has_unfinished_requests():
        for output in core.step():
            times[output.request_id].append(time.perf_counter())
            completions[output.request_id] = output.outputs[0].token_ids
    run.seconds += time.perf_counter() - started

    _, drafts, *accepted = (a - b for a, b in zip(engine.counters(llm), before, strict=True))
    run.drafts += drafts
    run.accepted = [
        a + b for a, b in zip(accepted, run.accepted or [0] * len(accepted), strict=True)
    ]
    for name, (first, *later) in times.items():
        run.completions.append(list(completions[name]))
        run.steps += len(later)
        if later:
            run.token_seconds.append((later[-1] - first) / (len(completions[name]) - 1))


def draft_with(llm: Any, length: int | None, uses_lookup: bool) -> None:
    """In a running engine that was started with a draft-length setting. None is ``auto``."""
    client = llm.llm_engine.engine_core
    if hasattr(client, "call_utility"):
        client.call_utility(DRAFT_WITH, length, uses_lookup)
    else:  # the engine is in this process
        getattr(client.engine_core, DRAFT_WITH)(length, uses_lookup)
