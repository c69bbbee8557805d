"""The head reads one token ahead of the target, and so asks for a picture not yet encoded."""

from contextlib import ExitStack
from typing import Any

from eagle_patch.core import (
    Call,
    Contains,
    Gap,
    Harm,
    OnInstance,
    Part,
    Says,
    Variant,
    moved,
    swapped,
)
from eagle_patch.core.call import Wrapper
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.upstream import fixed_file, pull
from eagle_patch.seams.runners import V1_GATHER_PICTURES as _GATHER
from eagle_patch.seams.scheduling import SCHEDULER, SCHEDULER_STARTED
from eagle_patch.seams.views import Runner
from eagle_patch.seams.worker import V1_RUNNER_BUILT

_ASSERTS_THAT_IT_IS_ENCODED = Contains(_GATHER.where, "shift_computed_tokens") & (
    Contains(_GATHER.where, "req_id in self.encoder_cache")
    | Says(_GATHER.where, "Encoder cache miss")
    & Contains(_GATHER.where, "encoder_output is not None")
)


def _gather_only_what_is_encoded(call: Call[Runner]) -> object:
    """The head then gets the placeholder token's own embedding, for that one position."""
    runner = call.instance
    with ExitStack() as swaps:
        for name in runner.input_batch.req_id_to_index if call["shift_computed_tokens"] else ():
            if features := (request := runner.requests[name]).mm_features:
                encoded = [x for x in features if x.identifier in runner.encoder_cache]
                swaps.enter_context(swapped(request, "mm_features", encoded))
        return call.proceed()


def _gather_all_or_none(call: Call[Runner]) -> object:
    """Up to 0.11.0 a head takes an embedding for each placeholder of the step, or for none."""
    try:
        return call.proceed()
    except AssertionError:
        if not call["shift_computed_tokens"]:
            raise
        return []


def _gathering_with(wrapper: Wrapper) -> Part:
    return V1_RUNNER_BUILT.on(lambda plan, runner: _GATHER.wrap(runner, wrapper))


AT_CHUNK_END = Patch(
    name="picture-at-chunk-end",
    gives="a picture that begins where a chunk of the prompt ends",
    without_it=Harm.CRASH,
    needed_by=lambda launch: launch.is_multimodal,
    gap=Gap(">=0.10.1,<0.24.0", _ASSERTS_THAT_IT_IS_ENCODED),
    hooks=(
        _GATHER,
        moved(
            "0.11.1",
            Contains(_GATHER.where, "is_mm_embed"),
            *map(_gathering_with, (_gather_all_or_none, _gather_only_what_is_encoded)),
        ),
    ),
    upstream=pull(46315),
)


_FIT = OnInstance(
    f"{SCHEDULER}._try_schedule_encoder_inputs", parameters=("shift_computed_tokens",)
)
_FREE = OnInstance(f"{SCHEDULER}._free_encoder_inputs")


def _go_up_to_the_picture(call: Call[Any]) -> object:
    """A chunk stops a token short of it, so the one before is never done and never makes room."""
    result = call.proceed()
    if result[1] or not call["shift_computed_tokens"]:
        return result
    call["shift_computed_tokens"] = 0
    return call.proceed()


def _never_stop_short(plan: Plan, scheduler: Any) -> None:
    _FIT.wrap(scheduler, _go_up_to_the_picture)


def _free_at_once(releases: str, setting: str) -> Variant:
    """It would keep a picture until the token after it, with which the next one may begin."""

    def free(call: Call[Any]) -> object:
        with swapped(call.instance, setting, 0):
            return call.proceed()

    return Variant(
        Gap(releases, Contains(_FREE.where, f"self.{setting}")),
        SCHEDULER_STARTED.on(lambda plan, scheduler: _FREE.wrap(scheduler, free)),
        _FREE,
    )


ADJACENT = Patch(
    name="adjacent-pictures",
    gives="two pictures in a row that do not fit in the encoder's cache together",
    without_it=Harm.CRASH,
    needed_by=lambda launch: launch.is_multimodal,
    gap=Gap(
        ">=0.12.0,<0.33.0",
        Contains(_FIT.where, "num_computed_tokens + shift_computed_tokens < start_pos"),
    ),
    hooks=(
        SCHEDULER_STARTED.on(_never_stop_short),
        _FIT,
        _free_at_once(">=0.24.0,<0.28.0", "use_eagle"),
        _free_at_once(">=0.28.0,<0.33.0", "num_prefill_lookahead"),
    ),
    upstream=fixed_file("0.33.0", "v1/core/sched/scheduler.py"),
)
PATCHES = AT_CHUNK_END, ADJACENT
