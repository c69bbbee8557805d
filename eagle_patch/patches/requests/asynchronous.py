"""With asynchronous scheduling, the scheduler has only placeholders (-1) for the drafts."""

from typing import Any

from eagle_patch import EaglePatchError
from eagle_patch.launch.facts import always
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.requests.upstream_code import APPLIES_OPTIONS, KNOWS_ASYNC_DRAFTS
from eagle_patch.patches.upstream import fixed_file, pull
from eagle_patch.patching.call import Call
from eagle_patch.patching.probes import Contains, Defines
from eagle_patch.patching.wrapping import intercept
from eagle_patch.seams.config import ENGINE_CONFIGURED
from eagle_patch.seams.runners import V1_RUNNER, V2_RUNNER
from eagle_patch.seams.scheduling import SCHEDULER_STARTED, is_on_v2
from eagle_patch.seams.views import Runner, Scheduler, VllmConfig
from eagle_patch.seams.worker import WORKER


def drop_unfillable_placeholders(scheduler: Scheduler) -> None:
    """The V1 runner fills them in only for the requests of the step before."""
    before: dict[str, int] = {}

    def schedule(call: Call[Scheduler]) -> object:
        nonlocal before
        scheduled = call.proceed()
        for name in before.keys() - scheduled.num_scheduled_tokens.keys():
            if request := scheduler.requests.get(name):
                request.spec_token_ids = []
        before = scheduled.num_scheduled_tokens
        return scheduled

    if scheduler.scheduler_config.async_scheduling and not is_on_v2(scheduler):
        intercept(scheduler, "schedule", schedule)


PLACEHOLDERS = Patch(
    name="async-placeholders",
    gives="a request that sits a step out, as at max_model_len, which ends the engine",
    hooks=(SCHEDULER_STARTED.on(lambda plan, scheduler: drop_unfillable_placeholders(scheduler)),),
    needed_by=always,
    since="0.11.1",
    until="0.25.0",
    fits=APPLIES_OPTIONS & ~Contains(f"{V1_RUNNER}._preprocess", "(...).clamp_(min=0)"),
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
        intercept(runner, "_update_states", update_states)


PAST_TOKENS = Patch(
    name="async-past-tokens",
    gives="penalties and bad words that see a request's last token, with asynchronous scheduling",
    hooks=(WORKER.v1_runner.on(_fill_in_past_tokens),),
    needed_by=always,
    fits=APPLIES_OPTIONS & ~KNOWS_ASYNC_DRAFTS,
    upstream=fixed_file("0.14.1", "v1/worker/gpu_input_batch.py"),
    since="0.11.1",
    until="0.14.0",
)


def _forget_old_drafts(plan: Plan, runner: Runner) -> None:
    """After a step in which it did not draft, it would test those of the batch before."""

    def sample(call: Call[Any]) -> object:
        result, call.instance._draft_token_ids = call.proceed(), None
        return result

    if runner.vllm_config.scheduler_config.async_scheduling:
        intercept(runner, "_sample", sample)


OLD_DRAFTS = Patch(
    name="async-old-drafts",
    gives="a request beyond the head's length, which ends an engine with asynchronous scheduling",
    hooks=(WORKER.v1_runner.on(_forget_old_drafts),),
    needed_by=always,
    fits=APPLIES_OPTIONS & ~KNOWS_ASYNC_DRAFTS,
    upstream=fixed_file("0.14.1", "v1/worker/gpu_model_runner.py"),
    since="0.11.1",
    until="0.14.0",
)


def _require_it_on_v2(plan: Plan, config: VllmConfig) -> None:
    if not config.scheduler_config.async_scheduling:
        raise EaglePatchError(
            f"On {plan.vllm}, the V2 model runner can speculate only with asynchronous scheduling. "
            "Pass --async-scheduling, or unset VLLM_USE_V2_MODEL_RUNNER.",
            code="v2-scheduling",
        )


ONLY_WAY_ON_V2 = Patch(
    name="async-only-v2",
    gives="a clear error for synchronous scheduling on V2, where the first request ends the engine",
    hooks=(ENGINE_CONFIGURED.on(_require_it_on_v2),),
    needed_by=lambda launch: launch.requests_v2_runner,
    since="0.12.0",
    until="0.16.0",
    fits=Defines(V2_RUNNER) & ~Defines(f"{V2_RUNNER}.take_draft_token_ids"),
    upstream=fixed_file("0.16.0", "v1/worker/gpu/model_runner.py"),
)

PATCHES = (PLACEHOLDERS, PAST_TOKENS, OLD_DRAFTS, ONLY_WAY_ON_V2)
