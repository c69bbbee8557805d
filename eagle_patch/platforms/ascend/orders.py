"""Their V1 proposer carries out the scheduler's orders for the draft length and for lookup."""

import functools
from typing import Any

from eagle_patch.core import Call, OnInstance, Part
from eagle_patch.draft_control.drafter import draft_as_ordered
from eagle_patch.draft_control.no_head import draft_only_offers
from eagle_patch.launch import Plan
from eagle_patch.seams.drafting import LENGTH, Newest, newest_on_v1
from eagle_patch.seams.worker import V1_RUNNER_BUILT


def follow(plan: Plan, call: Call[Any]) -> object:
    """With graphs, all passes are in one, and it goes by the same attribute to choose that."""
    proposer = call.instance
    length_in = None if proposer.use_cuda_graph else (proposer, LENGTH)
    return draft_as_ordered(call, newest_on_v1, length_in)


def follow_in_0_11(plan: Plan, call: Call[Any]) -> object:
    config = call.instance.vllm_config.speculative_config
    return draft_as_ordered(call, _newest_in_0_11, (config, LENGTH))


def _newest_in_0_11(call: Call[Any]) -> Newest:
    last = call["cu_num_tokens"][1:] - 1
    return Newest(call["next_token_ids"], call["target_positions"][last] + 1)


def without_a_head(loop: OnInstance) -> Part:
    def leave_out(plan: Plan, runner: Any) -> None:
        if not plan.launch.method.has_drafter and runner.drafter:
            loop.wrap(runner.drafter, functools.partial(draft_only_offers, plan))

    return V1_RUNNER_BUILT.on(leave_out)
