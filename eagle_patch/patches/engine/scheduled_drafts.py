"""The scheduler gives a request a draft that it must not have, or no room for its next one."""

from typing import Any

from eagle_patch.checkpoints.blocks import Block
from eagle_patch.core import Call, Contains, Defines, Gap, Harm, OnInstance, Shape, moved
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.listener import Listener
from eagle_patch.seams.runners import HAS_V1
from eagle_patch.seams.scheduling import SCHEDULER, SCHEDULER_STARTED
from eagle_patch.seams.views import Scheduler

_FILE = "v1/core/sched/scheduler.py"
_SCHEDULE = f"{SCHEDULER}.schedule"
_STEP = OnInstance(_SCHEDULE)
_ALLOCATE = OnInstance(
    "vllm.v1.core.kv_cache_manager:KVCacheManager.allocate_slots",
    parameters=("num_lookahead_tokens", "delay_cache_blocks"),
)


def _reserve_a_block(plan: Plan, scheduler: Any) -> None:
    width = Block(plan.launch.head).width(plan.launch.num_speculative_tokens)
    scheduler.num_lookahead_tokens = max(scheduler.num_lookahead_tokens, width)


BLOCK_SLOTS = Patch(
    name="block-slots",
    gives="a cache slot for each place of a block, which has one more than the draft has tokens",
    without_it=Harm.WRONG_ANSWERS,
    needed_by=lambda launch: launch.method.drafts_block,
    gap=Gap("<0.34.0", HAS_V1),
    hooks=(SCHEDULER_STARTED.on(_reserve_a_block),),
    upstream=fixed_file("0.23.0", _FILE),
)


def _reserve_from_the_first_step(plan: Plan, scheduler: Any) -> None:
    """The head writes past the request's blocks, which may be another cache group's memory."""
    slots, has_groups = (
        scheduler.num_lookahead_tokens,
        scheduler.kv_cache_config.kv_cache_groups[1:],
    )

    def allocate(call: Call[Any]) -> object:
        if not call.kwargs.get("delay_cache_blocks"):  # or it would differ from the sender's
            call.kwargs["num_lookahead_tokens"] = slots
        return call.proceed()

    def schedule(call: Call[Any]) -> object:
        if len(scheduler.requests) == len(scheduler.running):  # a wrapper would only cost time
            return call.proceed()
        with _ALLOCATE.wrapped(scheduler.kv_cache_manager, allocate):
            return call.proceed()

    if slots and (has_groups or plan.launch.method.drafts_block):
        _STEP.wrap(scheduler, schedule)


FIRST_SLOTS = Patch(
    name="first-draft-slots",
    gives="a request's first draft in its own pages, for a block head or several cache groups",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap(
        ">=0.10.1,<0.23.0",
        Contains(_SCHEDULE, "0 if request.num_computed_tokens == 0 else self.num_lookahead_tokens"),
    ),
    hooks=(SCHEDULER_STARTED.on(_reserve_from_the_first_step), _STEP, _ALLOCATE),
    upstream=fixed_file("0.23.0", _FILE),
)


class DraftsOfChunks(Listener):
    """The last chunk would test one, and a recurrent layer cannot take a prefill's tokens back."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler

    def before_schedule(self) -> None:
        for request in self._scheduler.running:
            unread = max(request.num_prompt_tokens, request.num_tokens - 1)
            if request.num_computed_tokens < unread:
                request.spec_token_ids = []


CHUNKS = Patch(
    name="recurrent-chunks",
    gives="right output from a recurrent target for a prompt that is split into chunks",
    without_it=Harm.WRONG_ANSWERS,
    needed_by=lambda launch: launch.is_recurrent,
    gap=Gap(
        "<0.16.0", Shape(Defines(_SCHEDULE)), fix=Contains(SCHEDULER, "request.is_prefill_chunk")
    ),
    hooks=(SCHEDULER_STARTED.on(lambda plan, scheduler: DraftsOfChunks(scheduler)),),
    upstream=fixed_file("0.16.0", _FILE),
)


def _never_pad(plan: Plan, scheduler: Any) -> None:
    """It pads only if it has no table of draft lengths. This one has the same for every load."""
    if scheduler.dynamic_sd_lookup is None:
        loads = 1 + scheduler.scheduler_config.max_num_seqs
        scheduler.dynamic_sd_lookup = [scheduler.num_spec_tokens] * loads


def _never_pad_if_recurrent(plan: Plan, scheduler: Any) -> None:
    """From 0.34 only the state of a prompt of one token is harmed."""
    if plan.launch.is_recurrent:
        _never_pad(plan, scheduler)


PADDING = Patch(
    name="unpadded-arrivals",
    gives="no made-up draft for a request that arrives with one token to compute",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap(">=0.25.0", Contains(_SCHEDULE, "self.dynamic_sd_lookup is None")),
    hooks=(
        moved(
            "0.34.0",
            ~HAS_V1,
            SCHEDULER_STARTED.on(_never_pad),
            SCHEDULER_STARTED.on(_never_pad_if_recurrent),
        ),
    ),
)
PATCHES = BLOCK_SLOTS, FIRST_SLOTS, CHUNKS, PADDING
