"""Faults in how the V2 runner samples a batch that has drafts."""

from contextvars import ContextVar
from typing import Any

from eagle_patch.core import (
    Call,
    Contains,
    Defines,
    Gap,
    Harm,
    OnInstance,
    Wrap,
    moved,
    swapped,
)
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.requests.common import is_seeded
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.runners import V2_PACKAGE, V2_RUNNER
from eagle_patch.seams.views import Tensor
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


def _follow_seeds(plan: Plan, runner: Any) -> None:
    """The ordinary sampler's random numbers depend only on the seed and the position."""
    seeded: set[str] = set()

    def add_requests(call: Call[Any]) -> object:
        scheduled = call.args[0]
        seeded.difference_update(scheduled.finished_req_ids)
        for new in scheduled.scheduled_new_reqs:
            if new.sampling_params and is_seeded(new.sampling_params):
                seeded.add(new.req_id)
        return call.proceed()

    def sample(call: Call[Any]) -> object:
        batch = call["input_batch"] if seeded else None
        if not (batch and batch.num_draft_tokens) or seeded.isdisjoint(batch.req_ids):
            return call.proceed()
        try:
            with _APPLY.wrapped(runner.sampler, _sample_and_apply):
                return call.proceed()
        finally:
            _sampled.set(None)

    _ADD.wrap(runner, add_requests)
    _SAMPLE.wrap(runner, sample)


SEEDS = Patch(
    name="seeds-v2",
    gives="the text that a seed gives without speculation, on the V2 runner",
    without_it=Harm.WRONG_ANSWERS,
    # Earlier ones compare each draft token with the ordinary sampler's by themselves.
    gap=Gap(">=0.21.0", Defines(_TESTER) & ~Contains(_TESTER, "strict_rejection_sample")),
    hooks=(
        V2_RUNNER_BUILT.on(_follow_seeds),
        *_FOR_SEEDS,
        moved(
            "0.22.0",
            ~Contains(_TESTER, "probabilistic_rejection_sample"),
            Wrap(f"{_TESTER}:probabilistic_rejection_sample", _test_against_the_sampled),
            Wrap(f"{_TESTER}:rejection_sample", _test_against_the_sampled),
        ),
    ),
)
PATCHES = BAD_WORDS, SEEDS
