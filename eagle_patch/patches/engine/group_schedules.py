"""FlashAttention 3 plans each step ahead, into a buffer of each cache group's that graphs read.

Groups of one shape share their metadata, so only the first one's buffer gets the step's plan.
"""

from typing import Any

from eagle_patch.core import Call, Contains, Gap, Harm
from eagle_patch.launch import Patch, Plan
from eagle_patch.seams.planned import around
from eagle_patch.seams.runners import V1_RUNNER

_SHARE = "vllm.v1.attention.backends.flash_attn:FlashAttentionMetadataBuilder.update_block_table"


def _copy_the_plan(plan: Plan, call: Call[Any]) -> object:
    metadata, own = call.proceed(), getattr(call.instance, "scheduler_metadata", None)
    if own is not None and (shared := metadata.scheduler_metadata) is not None:
        metadata.scheduler_metadata = own.zero_()[: len(shared)].copy_(shared)
    return metadata


PATCH = Patch(
    name="group-schedules",
    gives="right output with graphs where FlashAttention 3 serves several cache groups",
    without_it=Harm.WRONG_ANSWERS,
    # Where some layers have a window, it plans nothing ahead.
    needed_by=lambda launch: launch.is_recurrent,
    gap=Gap(">=0.14.0,<0.34.0", Contains(V1_RUNNER, "builder.update_block_table")),
    hooks=(around(_SHARE, _copy_the_plan),),
)
