"""Each request's count of accepted tokens moves with its row, and is then sought in the old one."""

from typing import Any

from eagle_patch.core import Call, Contains, Gap, Harm, moved
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.requests.common import PREPARE_INPUTS, UPDATE_STATES
from eagle_patch.seams.worker import V1_RUNNER_BUILT


def _move_all_but_the_counts(call: Call[Any]) -> object:
    runner, batch = call.instance, call.instance.input_batch
    if not batch.prev_req_id_to_index:
        return call.proceed()
    runner.num_accepted_tokens_event.synchronize()  # as the runner does a moment later
    counts = batch.num_accepted_tokens_cpu.copy()
    result = call.proceed()
    batch.num_accepted_tokens_cpu[:] = counts
    return result


def _keep_counts(plan: Plan, runner: Any) -> None:
    if runner.use_async_scheduling:
        UPDATE_STATES.wrap(runner, _move_all_but_the_counts)


def _keep_counts_for_a_prefix_cache(plan: Plan, runner: Any) -> None:
    if runner.cache_config.mamba_cache_mode == "align":
        _keep_counts(plan, runner)


PATCH = Patch(
    name="recurrent-counts",
    gives="a recurrent target that starts each request from its own state when rows are swapped",
    without_it=Harm.WRONG_ANSWERS,
    needed_by=lambda launch: launch.is_recurrent,
    gap=Gap(">=0.19.0,<0.34.0", Contains(PREPARE_INPUTS.where, "np.where(new_mask, 0, prev_idx)")),
    hooks=(
        UPDATE_STATES,
        moved(
            "0.24.0",
            Contains(PREPARE_INPUTS.where, "needs_cpu_accepted_counts"),
            V1_RUNNER_BUILT.on(_keep_counts),
            V1_RUNNER_BUILT.on(_keep_counts_for_a_prefix_cache),
        ),
    ),
)
