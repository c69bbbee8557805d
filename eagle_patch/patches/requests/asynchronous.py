"""With asynchronous scheduling, the scheduler has only placeholders (-1) for the drafts."""

from collections.abc import Mapping
from typing import Any

from eagle_patch import EaglePatchError
from eagle_patch.core import Call, Contains, Defines, Gap, Harm, OnInstance
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.requests.common import (
    APPLIES_OPTIONS,
    KNOWS_ASYNC_DRAFTS,
)
from eagle_patch.patches.upstream import fixed_file, pull
from eagle_patch.seams.config import ENGINE_CONFIGURED
from eagle_patch.seams.listener import Listener
from eagle_patch.seams.runners import V1_RUNNER, V1_UPDATE_STATES, V2_RUNNER
from eagle_patch.seams.scheduling import SCHEDULER_STARTED, runs_on_v2
from eagle_patch.seams.views import Runner, Scheduled, Scheduler, VllmConfig
from eagle_patch.seams.worker import V1_RUNNER_BUILT, V2_RUNNER_BUILT

_SAMPLE = OnInstance(f"{V1_RUNNER}._sample")


class UnfillablePlaceholders(Listener):
    """The V1 runner fills them in only for the requests of the step before."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._requests = scheduler.requests
        self._before: Mapping[str, int] = {}

    def after_schedule(self, scheduled: Scheduled) -> None:
        for name in self._before.keys() - scheduled.num_scheduled_tokens.keys():
            if request := self._requests.get(name):
                request.spec_token_ids = []
        self._before = scheduled.num_scheduled_tokens


def _drop_placeholders(plan: Plan, scheduler: Scheduler) -> Listener | None:
    has_them = scheduler.scheduler_config.async_scheduling and not runs_on_v2(scheduler)
    return UnfillablePlaceholders(scheduler) if has_them else None


PLACEHOLDERS = Patch(
    name="async-placeholders",
    gives="a request that sits a step out, as at max_model_len",
    without_it=Harm.CRASH,
    gap=Gap(
        ">=0.11.1,<0.25.0",
        APPLIES_OPTIONS & ~Contains(f"{V1_RUNNER}._preprocess", "(...).clamp_(min=0)"),
    ),
    hooks=(SCHEDULER_STARTED.on(_drop_placeholders),),
    upstream=pull(46899),
)


def _fill_in_past_tokens(plan: Plan, runner: Runner) -> None:
    """The runner learns a request's last token only in steps in which no request has a draft."""

    def update_states(call: Call[Any]) -> object:
        result, batch = call.proceed(), runner.input_batch
        if batch.sampled_token_ids_cpu is not None:
            # The requests that need it have no drafts, and so only a first token.
            batch.sampled_token_ids_cpu = batch.sampled_token_ids_cpu[:, :1]
            batch.update_async_output_token_ids()
        return result

    if runner.vllm_config.scheduler_config.async_scheduling:
        V1_UPDATE_STATES.wrap(runner, update_states)


PAST_TOKENS = Patch(
    name="async-past-tokens",
    gives="penalties and bad words that see a request's last token, with asynchronous scheduling",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap(">=0.11.1,<0.14.0", APPLIES_OPTIONS & ~KNOWS_ASYNC_DRAFTS),
    hooks=(V1_RUNNER_BUILT.on(_fill_in_past_tokens), V1_UPDATE_STATES),
    upstream=fixed_file("0.14.1", "v1/worker/gpu_input_batch.py"),
)


def _forget_old_drafts(plan: Plan, runner: Runner) -> None:
    """After a step in which it did not draft, it would test those of the batch before."""

    def sample(call: Call[Any]) -> object:
        result, call.instance._draft_token_ids = call.proceed(), None
        return result

    if runner.vllm_config.scheduler_config.async_scheduling:
        _SAMPLE.wrap(runner, sample)


OLD_DRAFTS = Patch(
    name="async-old-drafts",
    gives="a request beyond the head's length, with asynchronous scheduling",
    without_it=Harm.CRASH,
    gap=Gap(">=0.11.1,<0.14.0", APPLIES_OPTIONS & ~KNOWS_ASYNC_DRAFTS),
    hooks=(V1_RUNNER_BUILT.on(_forget_old_drafts), _SAMPLE),
    upstream=fixed_file("0.14.1", "v1/worker/gpu_model_runner.py"),
)


def _update_with_counts_in_range(call: Call[Any]) -> object:
    """Beside a penalty, the runner goes on counting a request's rejected tokens as its own."""
    batch, running = call.instance.input_batch, call.args[0].scheduled_cached_reqs
    counts = batch.num_tokens_no_spec
    if (counts[: batch.num_reqs] >= batch.max_model_len - call.instance.num_spec_tokens - 1).any():
        for name, generated in zip(running.req_ids, running.num_output_tokens, strict=True):
            if (row := batch.req_id_to_index.get(name)) is not None:
                counts[row] = min(counts[row], batch.num_prompt_tokens[row] + generated)
    return call.proceed()


def _keep_counts_in_range(plan: Plan, runner: Runner) -> None:
    if runner.vllm_config.scheduler_config.async_scheduling:
        V1_UPDATE_STATES.wrap(runner, _update_with_counts_in_range)


TOKEN_COUNTS = Patch(
    name="async-token-counts",
    gives="a request that reaches max_model_len beside a penalty, with asynchronous scheduling",
    without_it=Harm.CRASH,
    gap=Gap(">=0.14.0,<0.34.0", KNOWS_ASYNC_DRAFTS),
    hooks=(V1_RUNNER_BUILT.on(_keep_counts_in_range), V1_UPDATE_STATES),
)


def _require_it_on_v2(plan: Plan, config: VllmConfig) -> None:
    if not config.scheduler_config.async_scheduling:
        raise EaglePatchError(
            f"On {plan.vllm}, the V2 model runner can speculate only with asynchronous scheduling. "
            "Pass --async-scheduling, or unset VLLM_USE_V2_MODEL_RUNNER.",
            code="v2-scheduling",
        )


_KEEPS_ITS_DRAFTS = Defines(V2_RUNNER) & ~Defines(f"{V2_RUNNER}.take_draft_token_ids")
ONLY_WAY_ON_V2 = Patch(
    name="async-only-v2",
    gives="a clear error for synchronous scheduling on V2, where the first request ends the engine",
    without_it=Harm.CRASH,
    needed_by=lambda launch: launch.requests_v2_runner,
    gap=Gap(">=0.12.0,<0.16.0", _KEEPS_ITS_DRAFTS),
    hooks=(ENGINE_CONFIGURED.on(_require_it_on_v2),),
    upstream=fixed_file("0.16.0", "v1/worker/gpu/model_runner.py"),
)


def _hand_over_no_drafts(plan: Plan, runner: Any) -> None:
    """The engine asks for them only for a grammar, and there such a request has none."""
    from vllm.v1.outputs import DraftTokenIds

    runner.take_draft_token_ids = lambda: DraftTokenIds([], [])


_STEP = "vllm.v1.engine.core:EngineCore.step_with_batch_queue"
GRAMMARS_ON_V2 = Patch(
    name="grammar-drafts-v2",
    gives="structured output on a V2 runner that cannot hand over its drafts",
    without_it=Harm.CRASH,
    gap=Gap(">=0.14.0,<0.16.0", _KEEPS_ITS_DRAFTS & Contains(_STEP, "(...).take_draft_token_ids")),
    hooks=(V2_RUNNER_BUILT.on(_hand_over_no_drafts),),
    upstream=fixed_file("0.16.0", "v1/worker/gpu/model_runner.py"),
)

PATCHES = (PLACEHOLDERS, PAST_TOKENS, OLD_DRAFTS, TOKEN_COUNTS, ONLY_WAY_ON_V2, GRAMMARS_ON_V2)
