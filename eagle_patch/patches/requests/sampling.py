"""Faults in how the V1 runner samples a batch that has drafts."""

import sys
from collections.abc import Callable
from dataclasses import replace

from eagle_patch.core import Call, Contains, Defines, Gap, Harm, Hook, OnInstance, Part, resolve
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.requests.common import (
    APPLIES_OPTIONS,
    BATCH,
    PROCESSORS,
    SAMPLER,
    SAMPLER_MODULE,
)
from eagle_patch.patches.upstream import fixed_file, issue, pull
from eagle_patch.seams.views import RejectionSampler, Runner, SamplingMetadata
from eagle_patch.seams.worker import V1_RUNNER_BUILT

TEST_DRAFTS = OnInstance(f"{SAMPLER}.forward")
_APPLY = OnInstance(f"{SAMPLER}.apply_logits_processors")
Change = Callable[[SamplingMetadata, int], SamplingMetadata]


def _change_metadata(runner: Runner, change: Change) -> None:
    """``change`` is given what the rejection sampler is given, and the number of requests."""

    def wrapper(call: Call[RejectionSampler]) -> object:
        drafts, *between, sampling = call.args
        call.args = drafts, *between, change(sampling, len(drafts.num_draft_tokens))
        return call.proceed()

    if sampler := getattr(runner, "rejection_sampler", None):  # only the last stage has one
        TEST_DRAFTS.wrap(sampler, wrapper)


def _changing_metadata(change: Change) -> tuple[Part, ...]:
    return V1_RUNNER_BUILT.on(lambda plan, runner: _change_metadata(runner, change)), TEST_DRAFTS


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

    _change_metadata(runner, change)


GREEDY = Patch(
    name="greedy-beside-sampled",
    gives="right tokens for a greedy request in a batch with a sampled one",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap(
        ">=0.11.0,<0.11.1",
        Contains(SAMPLER_MODULE, "GREEDY_TEMPERATURE: tl.constexpr = -1")
        & Contains(BATCH, "self.temperature_cpu[req_index] = 0.0"),
    ),
    hooks=(V1_RUNNER_BUILT.on(_mark_greedy_requests), TEST_DRAFTS),
    upstream=pull(27077),
)


def _give_every_request_a_row(sampling: SamplingMetadata, count: int) -> SamplingMetadata:
    """It counts the requests by their past tokens, which only penalties make the batch keep."""
    if sampling.allowed_token_ids_mask is None or sampling.output_token_ids:
        return sampling
    return replace(sampling, output_token_ids=[[] for _ in range(count)])


ALLOWED_TOKENS = Patch(
    name="allowed-tokens",
    gives="allowed_token_ids without a penalty",
    without_it=Harm.CRASH,
    gap=Gap(
        ">=0.11.1,<0.18.0",
        Contains(SAMPLER, "num_requests = len(sampling_metadata.output_token_ids)"),
    ),
    hooks=_changing_metadata(_give_every_request_a_row),
    upstream=pull(35654),
)


def _list_bad_words_in_order(sampling: SamplingMetadata, count: int) -> SamplingMetadata:
    """It finds a request's rows by adding up the drafts of only those that have bad words."""
    if not (words := sampling.bad_words_token_ids):
        return sampling
    return replace(sampling, bad_words_token_ids={i: words.get(i, []) for i in range(count)})


BAD_WORDS = Patch(
    name="bad-words",
    gives="bad_words applied to the request that has them, and not to a neighbour",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap(
        ">=0.11.1,<0.14.0",
        Contains("vllm.v1.sample.ops.bad_words", "start_idx += num_draft_tokens[i]"),
    ),
    hooks=_changing_metadata(_list_bad_words_in_order),
    upstream=fixed_file("0.14.1", "v1/sample/ops/bad_words.py"),
)


def _ask_for_one_logprob(sampling: SamplingMetadata, count: int) -> SamplingMetadata:
    """The front end drops what a request has not asked for."""
    return replace(sampling, max_num_logprobs=1) if sampling.max_num_logprobs == 0 else sampling


ZERO_LOGPROBS = Patch(
    name="zero-logprobs",
    gives="the chosen token's logprob with logprobs=0",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap(
        ">=0.11.1,<0.13.0",
        APPLIES_OPTIONS & ~Contains(SAMPLER, "sampling_metadata.max_num_logprobs is not None"),
    ),
    hooks=_changing_metadata(_ask_for_one_logprob),
    upstream=fixed_file("0.13.0", "v1/sample/rejection_sampler.py"),
)


def _keep_raw_logits(plan: Plan, runner: Runner) -> None:
    def apply_to_a_copy(call: Call[RejectionSampler]) -> object:
        logits, sampling, *rest = call.args
        if sampling.max_num_logprobs is not None:
            call.args = logits.clone(), sampling, *rest
        return call.proceed()

    sampler = getattr(runner, "rejection_sampler", None)
    if sampler and not sampler.is_processed_logprobs_mode:
        _APPLY.wrap(sampler, apply_to_a_copy)


RAW_LOGPROBS = Patch(
    name="raw-logprobs",
    gives="logprobs that penalties, the temperature and top-k have not changed",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap(
        ">=0.11.1,<0.14.0", Contains(SAMPLER, f"self.{_APPLY.name}(raw_target_logits, ..., ...)")
    ),
    hooks=(V1_RUNNER_BUILT.on(_keep_raw_logits), _APPLY),
    upstream=fixed_file("0.14.1", "v1/sample/rejection_sampler.py"),
)


def _build_the_processors(plan: Plan, runner: Runner) -> None:
    """With a head, vLLM leaves them out. They do nothing until a request uses one."""
    from vllm.platforms import current_platform

    arguments = runner.vllm_config, runner.device, current_platform.is_pin_memory_available()
    built = (cls(*arguments) for cls in resolve(f"{PROCESSORS}:BUILTIN_LOGITS_PROCESSORS"))
    runner.input_batch.logitsprocs = resolve(f"{PROCESSORS}:LogitsProcessors")(built)


LOGITS_PROCESSORS = Patch(
    name="logits-processors",
    gives="min_tokens, logit_bias and min_p for the requests that run without drafts",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap(
        ">=0.11.1,<0.34.0",
        Defines(SAMPLER)
        & Contains(f"{PROCESSORS}:build_logitsprocs", "vllm_config.speculative_config"),
    ),
    hooks=(
        V1_RUNNER_BUILT.on(_build_the_processors),
        Hook(f"{PROCESSORS}:BUILTIN_LOGITS_PROCESSORS"),
    ),
    upstream=issue(42744),
)


PATCHES = GREEDY, ALLOWED_TOKENS, BAD_WORDS, ZERO_LOGPROBS, RAW_LOGPROBS, LOGITS_PROCESSORS
