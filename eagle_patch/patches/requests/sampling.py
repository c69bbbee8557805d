"""Faults in how the V1 runner samples a batch that has drafts."""

import sys
from collections.abc import Callable
from dataclasses import replace

from eagle_patch.launch.facts import always
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.requests.upstream_code import (
    APPLIES_OPTIONS,
    PROCESSORS,
    SAMPLER,
    SAMPLER_MODULE,
)
from eagle_patch.patches.upstream import fixed_file, issue, pull
from eagle_patch.patching.call import Call
from eagle_patch.patching.hooks import Hook, resolve
from eagle_patch.patching.probes import Contains, Sign
from eagle_patch.patching.wrapping import intercept
from eagle_patch.seams.views import RejectionSampler, Runner, SamplingMetadata
from eagle_patch.seams.worker import WORKER, WORKER_UP_TO_0_11

_BATCH = "vllm.v1.worker.gpu_input_batch:InputBatch"
_APPLY = "apply_logits_processors"
Change = Callable[[SamplingMetadata, int], SamplingMetadata]


def _changing_metadata(change: Change) -> Callable[[Plan, Runner], None]:
    """``change`` is given what the rejection sampler is given, and the number of requests."""

    def wrapper(call: Call[RejectionSampler]) -> object:
        drafts, *between, sampling = call.args
        call.args = drafts, *between, change(sampling, len(drafts.num_draft_tokens))
        return call.proceed()

    def step(plan: Plan, runner: Runner) -> None:
        if sampler := getattr(runner, "rejection_sampler", None):  # only the last stage has one
            intercept(sampler, "forward", wrapper)

    return step


def _patch(
    name: str, gives: str, hook: Hook, fits: Sign, upstream: str, until: str, since: str = "0.11.1"
) -> Patch:
    return Patch(
        name=name,
        gives=gives,
        hooks=(Hook(SAMPLER), hook),
        needed_by=always,
        since=since,
        until=until,
        fits=fits,
        upstream=upstream,
    )


def _mark_greedy_requests(plan: Plan, runner: Runner) -> None:
    """The batch gives them the temperature 0, but the rejection sampler looks for -1."""

    def change(sampling: SamplingMetadata, count: int) -> SamplingMetadata:
        if sampling.all_greedy or sampling.all_random:
            return sampling
        module = sys.modules[type(runner.rejection_sampler).__module__]
        marked = sampling.temperature.masked_fill(
            sampling.temperature == 0, module.GREEDY_TEMPERATURE
        )
        return replace(sampling, temperature=marked)

    _changing_metadata(change)(plan, runner)


GREEDY = _patch(
    "greedy-beside-sampled",
    "right tokens for a greedy request in a batch with a sampled one",
    WORKER_UP_TO_0_11.v1_runner.on(_mark_greedy_requests),
    Contains(SAMPLER_MODULE, "GREEDY_TEMPERATURE: tl.constexpr = -1")
    & Contains(_BATCH, "self.temperature_cpu[req_index] = 0.0"),
    pull(27077),
    since="0.11.0",
    until="0.11.1",
)


def _give_every_request_a_row(sampling: SamplingMetadata, count: int) -> SamplingMetadata:
    """It counts the requests by their past tokens, which only penalties make the batch keep."""
    if sampling.allowed_token_ids_mask is None or sampling.output_token_ids:
        return sampling
    return replace(sampling, output_token_ids=[[] for _ in range(count)])


ALLOWED_TOKENS = _patch(
    "allowed-tokens",
    "allowed_token_ids without a penalty, which ends the engine",
    WORKER.v1_runner.on(_changing_metadata(_give_every_request_a_row)),
    Contains(SAMPLER, "num_requests = len(sampling_metadata.output_token_ids)"),
    pull(35654),
    until="0.18.0",
)


def _list_bad_words_in_order(sampling: SamplingMetadata, count: int) -> SamplingMetadata:
    """It finds a request's rows by adding up the drafts of only those that have bad words."""
    if not (words := sampling.bad_words_token_ids):
        return sampling
    return replace(sampling, bad_words_token_ids={i: words.get(i, []) for i in range(count)})


BAD_WORDS = _patch(
    "bad-words",
    "bad_words applied to the request that has them, and not to a neighbour",
    WORKER.v1_runner.on(_changing_metadata(_list_bad_words_in_order)),
    Contains("vllm.v1.sample.ops.bad_words", "start_idx += num_draft_tokens[i]"),
    fixed_file("0.14.1", "v1/sample/ops/bad_words.py"),
    until="0.14.0",
)

ZERO_LOGPROBS = _patch(
    "zero-logprobs",
    "the chosen token's logprob with logprobs=0",
    WORKER.v1_runner.on(
        # The front end drops what a request has not asked for.
        _changing_metadata(
            lambda x, _: replace(x, max_num_logprobs=1) if x.max_num_logprobs == 0 else x
        )
    ),
    APPLIES_OPTIONS & ~Contains(SAMPLER, "sampling_metadata.max_num_logprobs is not None"),
    fixed_file("0.13.0", "v1/sample/rejection_sampler.py"),
    until="0.13.0",
)


def _keep_raw_logits(plan: Plan, runner: Runner) -> None:
    def apply_to_a_copy(call: Call[RejectionSampler]) -> object:
        logits, sampling, *rest = call.args
        if sampling.max_num_logprobs is not None:
            call.args = logits.clone(), sampling, *rest
        return call.proceed()

    sampler = getattr(runner, "rejection_sampler", None)
    if sampler and not sampler.is_processed_logprobs_mode:
        intercept(sampler, _APPLY, apply_to_a_copy)


RAW_LOGPROBS = _patch(
    "raw-logprobs",
    "logprobs that penalties, the temperature and top-k have not changed",
    WORKER.v1_runner.on(_keep_raw_logits),
    Contains(SAMPLER, f"self.{_APPLY}(raw_target_logits, ..., ...)"),
    fixed_file("0.14.1", "v1/sample/rejection_sampler.py"),
    until="0.14.0",
)


def _build_the_processors(plan: Plan, runner: Runner) -> None:
    """With a draft, vLLM leaves them out. They do nothing until a request uses one."""
    from vllm.platforms import current_platform

    arguments = runner.vllm_config, runner.device, current_platform.is_pin_memory_available()
    built = (cls(*arguments) for cls in resolve(f"{PROCESSORS}:BUILTIN_LOGITS_PROCESSORS"))
    runner.input_batch.logitsprocs = resolve(f"{PROCESSORS}:LogitsProcessors")(built)


LOGITS_PROCESSORS = _patch(
    "logits-processors",
    "min_tokens, logit_bias and min_p for the requests that run without drafts",
    WORKER.v1_runner.on(_build_the_processors),
    Contains(f"{PROCESSORS}:build_logitsprocs", "vllm_config.speculative_config"),
    issue(42744),
    until="0.34.0",
)


PATCHES = (
    GREEDY,
    ALLOWED_TOKENS,
    BAD_WORDS,
    ZERO_LOGPROBS,
    RAW_LOGPROBS,
    LOGITS_PROCESSORS,
)
