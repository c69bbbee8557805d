"""Where the rejection sampler cannot honour an option, that request runs without drafts.

Its one token a step then comes from the plain sampler, which can.
"""

from collections.abc import Callable

from eagle_patch.core import Contains, Defines, Gap, Harm, Variant
from eagle_patch.launch import Patch
from eagle_patch.patches.requests.common import (
    APPLIES_OPTIONS,
    KNOWS_ASYNC_DRAFTS,
    PROCESSORS,
    SAMPLER,
    is_seeded,
    reads_past_tokens,
)
from eagle_patch.patches.upstream import fixed_file, issue, pull
from eagle_patch.seams.holds import ALWAYS, WHOLE_BATCH, FindHold, Hold, Rule
from eagle_patch.seams.runners import HAS_V1, V1_RUNNER, V2_RUNNER
from eagle_patch.seams.scheduling import HOLDING_DRAFTS, runs_on_v2
from eagle_patch.seams.views import Request, SamplingParams, Scheduler

_ASYNC_OUTPUT = "vllm.v1.worker.gpu_model_runner:AsyncGPUModelRunnerOutput"
#: Whose rejection sampler knows only the temperature, top-k and top-p.
_FIRST_SAMPLER = Gap("<0.11.1", HAS_V1 & ~APPLIES_OPTIONS)
_COUNTS_ACCEPTED_ROWS = Contains(V1_RUNNER, "logprobs_tensors.tolists(cu_num_accepted_tokens)")
_MIN_TOKENS = "undrafted-min-tokens"


def _on_v1(uses: Callable[[SamplingParams], object], hold: Hold = ALWAYS) -> FindHold:
    return lambda scheduler, request: (
        hold if uses(request.sampling_params) and not runs_on_v2(scheduler) else None
    )


def _until_min_tokens(scheduler: Scheduler, request: Request) -> Hold | None:
    count = request.sampling_params.min_tokens
    return Hold(stop=request.num_prompt_tokens + count) if count > 1 else None


def _until_min_tokens_on_v2(scheduler: Scheduler, request: Request) -> Hold | None:
    return _until_min_tokens(scheduler, request) if runs_on_v2(scheduler) else None


def _is_beyond_the_first_sampler(params: SamplingParams) -> object:
    wants_logprobs = params.logprobs is not None
    return (
        reads_past_tokens(params) or params.allowed_token_ids or wants_logprobs or is_seeded(params)
    )


def _chosen_logprobs_on_v2(scheduler: Scheduler, request: Request) -> Hold | None:
    wants_them = request.sampling_params.logprob_token_ids
    return WHOLE_BATCH if wants_them and runs_on_v2(scheduler) else None


def _when_asynchronous(scheduler: Scheduler, request: Request) -> Hold | None:
    """The drafts are then placeholders on the host, where penalties and grammars read them."""
    reads_drafts = reads_past_tokens(request.sampling_params) or request.use_structured_output
    return ALWAYS if reads_drafts and scheduler.scheduler_config.async_scheduling else None


def _with_logprobs(*, is_async: bool) -> FindHold:
    """The runner's output miscounts the rows of logprobs if any request has a draft."""
    return lambda scheduler, request: (
        WHOLE_BATCH
        if request.sampling_params.logprobs is not None
        and bool(scheduler.scheduler_config.async_scheduling) == is_async
        else None
    )


def _on_early_v2(scheduler: Scheduler, request: Request) -> Hold | None:
    """It takes a request's place in the batch for its row of logits, which any draft shifts."""
    params = request.sampling_params
    reads_its_row = params.logprobs is not None or request.use_structured_output
    is_hit = runs_on_v2(scheduler) and (reads_its_row or reads_past_tokens(params))
    return WHOLE_BATCH if is_hit else None


def _patch(name: str, what: str, find_hold: FindHold, gap: Gap, upstream: str) -> Patch:
    return Patch(
        name=f"undrafted-{name}",
        gives=f"{what}, by running that request without drafts",
        without_it=Harm.WRONG_ANSWERS,
        gap=gap,
        hooks=(HOLDING_DRAFTS.on(Rule(f"undrafted-{name}", find_hold)),),
        upstream=upstream,
    )


PATCHES = (
    _patch(
        "options",
        "seeds, penalties, bad words, allowed tokens and logprobs",
        _on_v1(_is_beyond_the_first_sampler),
        _FIRST_SAMPLER,
        pull(19482),
    ),
    Patch(
        name=_MIN_TOKENS,
        gives="min_tokens, by running that request without drafts until it is reached",
        without_it=Harm.WRONG_ANSWERS,
        hooks=(
            Variant(_FIRST_SAMPLER, HOLDING_DRAFTS.on(Rule(_MIN_TOKENS, _until_min_tokens))),
            Variant(
                Gap(
                    ">=0.12.0,<0.17.0",
                    Defines(V2_RUNNER) & HAS_V1 & ~Contains(SAMPLER, "MinTokensLogitsProcessor"),
                ),
                HOLDING_DRAFTS.on(Rule(_MIN_TOKENS, _until_min_tokens_on_v2)),
            ),
        ),
        upstream=pull(32642),
    ),
    _patch(
        "logit-bias",
        "logit_bias and min_p",
        _on_v1(lambda params: params.logit_bias or params.min_p),
        _FIRST_SAMPLER,
        issue(42744),
    ),
    _patch(
        "when-async",
        "penalties, bad words and structured output with asynchronous scheduling",
        _when_asynchronous,
        Gap(">=0.11.1,<0.14.0", APPLIES_OPTIONS & ~KNOWS_ASYNC_DRAFTS),
        fixed_file("0.14.1", "v1/worker/gpu_input_batch.py"),
    ),
    _patch(
        "logprobs",
        "logprobs behind a chunk of a prompt, or up to a stop token",
        _with_logprobs(is_async=False),
        Gap(">=0.11.1,<0.12.0", _COUNTS_ACCEPTED_ROWS),
        fixed_file("0.12.0", "v1/outputs.py"),
    ),
    _patch(
        "async-logprobs",
        "logprobs with asynchronous scheduling",
        _with_logprobs(is_async=True),
        Gap(
            ">=0.11.1,<0.12.0",
            _COUNTS_ACCEPTED_ROWS & Contains(_ASYNC_OUTPUT, "self._logprobs_tensors_cpu.tolists()"),
        ),
        fixed_file("0.12.0", "v1/worker/gpu_model_runner.py"),
    ),
    _patch(
        "on-v2",
        "penalties, logprobs and structured output on the V2 runner",
        _on_early_v2,
        Gap(
            ">=0.12.0,<0.16.0",
            Defines(V2_RUNNER)
            & ~Contains(V2_RUNNER, "input_batch.expanded_local_pos")
            & ~Contains(V2_RUNNER, "self.rejection_sampler"),
        ),
        fixed_file("0.16.0", "v1/worker/gpu/sample/sampler.py"),
    ),
    _patch(
        "thinking-budget",
        "thinking_token_budget",
        _on_v1(lambda params: params.thinking_token_budget is not None),
        Gap(">=0.19.0,<0.21.0", Contains(PROCESSORS, "ThinkingTokenBudgetLogitsProcessor")),
        fixed_file("0.21.0", "v1/sample/rejection_sampler.py"),
    ),
    _patch(
        "chosen-logprobs",
        "logprob_token_ids on the V2 runner",
        _chosen_logprobs_on_v2,
        Gap(
            ">=0.20.0,<0.34.0",
            HAS_V1 & Contains("vllm.sampling_params:SamplingParams", "logprob_token_ids"),
        ),
        Patch.upstream,
    ),
)
