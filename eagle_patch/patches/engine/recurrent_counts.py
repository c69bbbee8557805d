"""A request's count of accepted tokens picks its recurrent state, and the V1 runner loses it."""

from typing import Any

from eagle_patch.core import Call, Contains, Defines, Gap, Harm, moved
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.engine.recurrent import BUILD_ALL
from eagle_patch.seams.runners import V1_PREPARE_INPUTS, V1_UPDATE_STATES
from eagle_patch.seams.worker import V1_RUNNER_BUILT


def _move_all_but_the_counts(call: Call[Any]) -> object:
    """A count would move with its row, and then be sought in the old one."""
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
        V1_UPDATE_STATES.wrap(runner, _move_all_but_the_counts)


def _keep_counts_for_a_prefix_cache(plan: Plan, runner: Any) -> None:
    if runner.cache_config.mamba_cache_mode == "align":
        _keep_counts(plan, runner)


MOVES = Patch(
    name="recurrent-counts",
    gives="a recurrent target that starts each request from its own state when rows are swapped",
    without_it=Harm.WRONG_ANSWERS,
    needed_by=lambda launch: launch.is_recurrent,
    gap=Gap(
        ">=0.19.0,<0.34.0", Contains(V1_PREPARE_INPUTS.where, "np.where(new_mask, 0, prev_idx)")
    ),
    hooks=(
        V1_UPDATE_STATES,
        moved(
            "0.24.0",
            Contains(V1_PREPARE_INPUTS.where, "needs_cpu_accepted_counts"),
            V1_RUNNER_BUILT.on(_keep_counts),
            V1_RUNNER_BUILT.on(_keep_counts_for_a_prefix_cache),
        ),
    ),
)


def _keep_counts_outside_the_batch(plan: Plan, runner: Any) -> None:
    """A request that sits a step out, as it does near the length limit, comes back with 1."""
    kept: dict[str, int] = {}

    def update_states(call: Call[Any]) -> object:
        scheduled, batch = call.args[0], runner.input_batch
        leaving = batch.req_id_to_index.keys() - scheduled.num_scheduled_tokens.keys()
        for name in leaving - scheduled.finished_req_ids:
            if event := getattr(runner, "num_accepted_tokens_event", None):
                event.synchronize()
            kept[name] = int(batch.num_accepted_tokens_cpu[batch.req_id_to_index[name]])
        for name in (*scheduled.finished_req_ids, *scheduled.scheduled_cached_reqs.resumed_req_ids):
            kept.pop(name, None)
        return call.proceed()

    def prepare_inputs(call: Call[Any]) -> object:
        result, batch, counts = call.proceed(), runner.input_batch, runner.num_accepted_tokens
        for name in kept.keys() & batch.req_id_to_index.keys():
            row, count = batch.req_id_to_index[name], kept.pop(name)
            batch.num_accepted_tokens_cpu[row] = counts.np[row] = counts.gpu[row] = count
        return result

    V1_UPDATE_STATES.wrap(runner, update_states)
    V1_PREPARE_INPUTS.wrap(runner, prepare_inputs)


PAUSES = Patch(
    name="recurrent-pauses",
    gives="a recurrent target that goes on from a request's own state after it sits a step out",
    without_it=Harm.WRONG_ANSWERS,
    needed_by=lambda launch: launch.is_recurrent,
    gap=Gap(">=0.11.1,<0.34.0", Defines(BUILD_ALL.where)),
    hooks=(V1_RUNNER_BUILT.on(_keep_counts_outside_the_batch), V1_UPDATE_STATES, V1_PREPARE_INPUTS),
)
PATCHES = MOVES, PAUSES
