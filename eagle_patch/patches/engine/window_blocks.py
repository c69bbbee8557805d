"""With asynchronous scheduling, a block that leaves a window is freed a step too early.

The scheduler counts the drafts in flight as accepted. If they are not, the block is read again.
"""

from typing import Any

from eagle_patch.core import Call, Contains, Defines, Gap, Harm, OnInstance
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.upstream import issue
from eagle_patch.seams.scheduling import SCHEDULER_STARTED

_FREE = OnInstance(
    "vllm.v1.core.single_type_kv_cache_manager:SingleTypeKVCacheManager.remove_skipped_blocks"
)
_ALLOCATE = "vllm.v1.core.kv_cache_manager:KVCacheManager.allocate_slots"


def _free_by_what_is_certain(plan: Plan, scheduler: Any) -> None:
    def free(call: Call[Any]) -> object:
        name, length, *rest = call.args
        in_flight = getattr(scheduler.requests.get(name), "num_output_placeholders", 0)
        call.args = name, max(0, length - in_flight), *rest
        return call.proceed()

    for manager in scheduler.kv_cache_manager.coordinator.single_type_managers:
        if hasattr(manager, "sliding_window") or hasattr(manager, "attention_chunk_size"):
            _FREE.wrap(manager, free)


PATCH = Patch(
    name="window-blocks",
    gives="right output from a sliding-window target whose cache is full",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap("<0.26.0", Defines(_ALLOCATE), fix=Contains(_ALLOCATE, "request.num_in_flight_tokens")),
    hooks=(SCHEDULER_STARTED.on(_free_by_what_is_certain), _FREE),
    upstream=issue(47728),
)
