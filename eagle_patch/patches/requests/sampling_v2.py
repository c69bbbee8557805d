"""Faults in how the V2 runner samples a batch that has drafts."""

import sys
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from eagle_patch.core import (
    Call,
    Contains,
    Defines,
    Gap,
    Harm,
    Hook,
    OnInstance,
    Part,
    Wrap,
    moved,
    swapped,
)
from eagle_patch.core.call import Wrapper
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.requests.common import is_seeded
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.runners import V2_PACKAGE, V2_RUNNER
from eagle_patch.seams.views import SamplingParams, Tensor
from eagle_patch.seams.worker import V2_RUNNER_BUILT

_LOAD = OnInstance(f"{V2_RUNNER}.load_model")
_BAN = OnInstance(
    f"{V2_PACKAGE}sample.bad_words:BadWordsState.apply_bad_words", parameters=("input_ids",)
)


def _start_at_the_first_draft(call: Call[Any]) -> object:
    """The kernel takes a request's first input for its first draft, but that is its last token."""
    if len(inputs := call["input_ids"]) > 1:
        call["input_ids"] = inputs[1:]
    return call.proceed()


def _load_and_align_bad_words(call: Call[Any]) -> object:
    """Some releases make their sampler only as they load."""
    result = call.proceed()
    if state := getattr(call.instance.sampler, "bad_words_state", None):
        _BAN.wrap(state, _start_at_the_first_draft)
    return result


BAD_WORDS = Patch(
    name="bad-words-v2",
    gives="bad_words of several tokens that begin in a draft, on the V2 runner",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap(
        ">=0.17.0,<0.28.0",
        Contains(_BAN.module, "tl.load(input_ids_ptr + cur_req_first_pos + spec_offset)"),
    ),
    hooks=(
        V2_RUNNER_BUILT.on(lambda plan, runner: _LOAD.wrap(runner, _load_and_align_bad_words)),
        *(_LOAD, _BAN),
    ),
    upstream=fixed_file("0.28.0", "v1/worker/gpu/sample/bad_words.py"),
)

_TESTER = f"{V2_PACKAGE}spec_decode.rejection_sampler"
_FOR_SEEDS = _ADD, _SAMPLE, _APPLY = (
    OnInstance(f"{V2_RUNNER}.add_requests"),
    OnInstance(f"{V2_RUNNER}.sample", parameters=("input_batch",)),
    OnInstance(f"{V2_PACKAGE}sample.sampler:Sampler.apply_sampling_params"),
)
#: While a batch with a seed is tested: the ordinary sampler's token for each row of logits.
_sampled: ContextVar[Tensor | None] = ContextVar("sampled", default=None)


def _sample_and_apply(call: Call[Any]) -> object:
    with swapped(call.instance, _APPLY.name, call.function):
        _sampled.set(call.instance.sample(*call.args)[0])
    return call.proceed()


def _test_against_the_sampled(call: Call[None]) -> object:
    """With one token possible in each row, a draft token is accepted only if it is that one."""
    if (tokens := _sampled.get()) is not None:
        logits, *rest = call.args
        certain = logits.new_full(logits.shape, float("-inf"))
        call.args = certain.scatter_(1, tokens.view(-1, 1).long(), 0), *rest
    return call.proceed()


def _sampling_with(wrapper: Wrapper, needs_it: Callable[[SamplingParams], object]) -> Part:
    """For the batches that have a draft, and a request that needs it."""

    def install(plan: Plan, runner: Any) -> None:
        names: set[str] = set()

        def add_requests(call: Call[Any]) -> object:
            scheduled = call.args[0]
            names.difference_update(scheduled.finished_req_ids)
            for new in scheduled.scheduled_new_reqs:
                if new.sampling_params and needs_it(new.sampling_params):
                    names.add(new.req_id)
            return call.proceed()

        def sample(call: Call[Any]) -> object:
            batch = call["input_batch"] if names else None
            is_hit = batch and batch.num_draft_tokens and not names.isdisjoint(batch.req_ids)
            return wrapper(call) if is_hit else call.proceed()

        _ADD.wrap(runner, add_requests)
        _SAMPLE.wrap(runner, sample)

    return V2_RUNNER_BUILT.on(install)


def _follow_seeds(call: Call[Any]) -> object:
    """The ordinary sampler's random numbers depend only on the seed and the position."""
    try:
        with _APPLY.wrapped(call.instance.sampler, _sample_and_apply):
            return call.proceed()
    finally:
        _sampled.set(None)


SEEDS = Patch(
    name="seeds-v2",
    gives="the text that a seed gives without speculation, on the V2 runner",
    without_it=Harm.WRONG_ANSWERS,
    # Earlier ones compare each draft token with the ordinary sampler's by themselves.
    gap=Gap(">=0.21.0", Defines(_TESTER) & ~Contains(_TESTER, "strict_rejection_sample")),
    hooks=(
        _sampling_with(_follow_seeds, is_seeded),
        *_FOR_SEEDS,
        moved(
            "0.22.0",
            ~Contains(_TESTER, "probabilistic_rejection_sample"),
            Wrap(f"{_TESTER}:probabilistic_rejection_sample", _test_against_the_sampled),
            Wrap(f"{_TESTER}:rejection_sample", _test_against_the_sampled),
        ),
    ),
)

_TOP_P = Hook("vllm.v1.sample.ops.topk_topp_sampler:apply_top_k_top_p")


def _sort_for_top_p(call: Call[Any]) -> object:
    """Drafts make enough rows for a kernel that searches, and one far lower logit misleads it."""
    with swapped(sys.modules[_TOP_P.module], "HAS_TRITON", False):
        return call.proceed()


BIASED_TOP_P = Patch(
    name="biased-top-p-v2",
    gives="top_p and top_k that hold beside a logit_bias, on the V2 runner",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap(">=0.17.0,<0.30.0", Contains(_TOP_P.where, "HAS_TRITON and logits.shape[0] >= 8")),
    hooks=(
        _sampling_with(_sort_for_top_p, lambda x: x.logit_bias and (x.top_p < 1 or x.top_k > 0)),
        *(_ADD, _SAMPLE, _TOP_P),
    ),
)
PATCHES = BAD_WORDS, SEEDS, BIASED_TOP_P
