"""Where the rejection sampler cannot honour an option, that request runs without drafts.

Its one token a step then comes from the plain sampler, which can.
"""

from collections.abc import Callable

from eagle_patch.launch.facts import always
from eagle_patch.launch.plan import Patch
from eagle_patch.patches.requests.upstream_code import (
    APPLIES_OPTIONS,
    HAS_V1,
    KNOWS_ASYNC_DRAFTS,
    PROCESSORS,
    SAMPLER,
)
from eagle_patch.patches.upstream import UNREPORTED, fixed_file, issue, pull
from eagle_patch.patching.probes import Contains, Defines, Sign
from eagle_patch.seams.runners import V1_RUNNER, V2_RUNNER
from eagle_patch.seams.scheduling import ALWAYS, HOLDING_DRAFTS, WHOLE_BATCH, Hold, Rule, is_on_v2
from eagle_patch.seams.views import Request, SamplingParams, Scheduler

_ASYNC_OUTPUT = "vllm.v1.worker.gpu_model_runner:AsyncGPUModelRunnerOutput"


def _reads_past_tokens(params: SamplingParams) -> bool:
    has_penalty = params.presence_penalty or params.frequency_penalty
    return bool(has_penalty or params.repetition_penalty != 1 or params.bad_words)


def _on_v1(uses: Callable[[SamplingParams], object], hold: Hold = ALWAYS) -> Rule:
    return lambda scheduler, request: (
        hold if uses(request.sampling_params) and not is_on_v2(scheduler) else None
    )


def _until_min_tokens(scheduler: Scheduler, request: Request) -> Hold | None:
    count = request.sampling_params.min_tokens
    return Hold(stop=request.num_prompt_tokens + count) if count > 1 else None


def _when_asynchronous(scheduler: Scheduler, request: Request) -> Hold | None:
    """The drafts are then placeholders on the host, where penalties and grammars read them."""
    reads_drafts = _reads_past_tokens(request.sampling_params) or request.use_structured_output
    return ALWAYS if reads_drafts and scheduler.scheduler_config.async_scheduling else None


def _logprobs_when_asynchronous(scheduler: Scheduler, request: Request) -> Hold | None:
    """The runner's output then takes a request's place in the batch for its row of logprobs."""
    wants_them = request.sampling_params.logprobs is not None
    return WHOLE_BATCH if wants_them and scheduler.scheduler_config.async_scheduling else None


def _on_early_v2(scheduler: Scheduler, request: Request) -> Hold | None:
    """It takes a request's place in the batch for its row of logits, which any draft shifts."""
    params = request.sampling_params
    reads_its_row = params.logprobs is not None or request.use_structured_output
    is_hit = is_on_v2(scheduler) and (reads_its_row or _reads_past_tokens(params))
    return WHOLE_BATCH if is_hit else None


def _patch(name: str, what: str, rule: Rule, fits: Sign, upstream: str, **releases: str) -> Patch:
    return Patch(
        name=f"undrafted-{name}",
        gives=f"{what}, by running that request without drafts",
        hooks=(HOLDING_DRAFTS.on(rule),),
        needed_by=always,
        since=releases.get("since"),
        until=releases.get("until"),
        fits=fits,
        upstream=upstream,
    )


PATCHES = (
    _patch(
        "options",
        "penalties, bad words, allowed tokens and logprobs",
        _on_v1(lambda x: _reads_past_tokens(x) or x.allowed_token_ids or x.logprobs is not None),
        HAS_V1 & ~APPLIES_OPTIONS,
        pull(19482),
        until="0.11.1",
    ),
    _patch(
        "min-tokens",
        "min_tokens, until it is reached",
        _until_min_tokens,
        HAS_V1 & ~Contains(SAMPLER, "MinTokensLogitsProcessor"),
        pull(32642),
        until="0.17.0",
    ),
    _patch(
        "logit-bias",
        "logit_bias and min_p",
        _on_v1(lambda params: params.logit_bias or params.min_p),
        HAS_V1,
        issue(42744),
        until="0.34.0",
    ),
    _patch(
        "when-async",
        "penalties, bad words and structured output with asynchronous scheduling",
        _when_asynchronous,
        APPLIES_OPTIONS & ~KNOWS_ASYNC_DRAFTS,
        fixed_file("0.14.1", "v1/worker/gpu_input_batch.py"),
        since="0.11.1",
        until="0.14.0",
    ),
    _patch(
        "async-logprobs",
        "logprobs with asynchronous scheduling",
        _logprobs_when_asynchronous,
        Contains(V1_RUNNER, "logprobs_tensors.tolists(cu_num_accepted_tokens)")
        & Contains(_ASYNC_OUTPUT, "self._logprobs_tensors_cpu.tolists()"),
        fixed_file("0.12.0", "v1/worker/gpu_model_runner.py"),
        since="0.11.1",
        until="0.12.0",
    ),
    _patch(
        "on-v2",
        "penalties, logprobs and structured output on the V2 runner",
        _on_early_v2,
        Defines(V2_RUNNER)
        & ~Contains(V2_RUNNER, "input_batch.expanded_local_pos")
        & ~Contains(V2_RUNNER, "self.rejection_sampler"),
        fixed_file("0.16.0", "v1/worker/gpu/sample/sampler.py"),
        since="0.12.0",
        until="0.16.0",
    ),
    _patch(
        "thinking-budget",
        "thinking_token_budget",
        _on_v1(lambda params: params.thinking_token_budget is not None),
        Contains(PROCESSORS, "ThinkingTokenBudgetLogitsProcessor"),
        fixed_file("0.21.0", "v1/sample/rejection_sampler.py"),
        since="0.19.0",
        until="0.21.0",
    ),
    _patch(
        "chosen-logprobs",
        "logprob_token_ids",
        lambda scheduler, request: (
            WHOLE_BATCH if request.sampling_params.logprob_token_ids else None
        ),
        HAS_V1 & Contains("vllm.sampling_params:SamplingParams", "logprob_token_ids"),
        UNREPORTED,
        since="0.20.0",
        until="0.34.0",
    ),
)
