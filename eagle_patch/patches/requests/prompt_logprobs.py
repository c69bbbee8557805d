"""Faults in `prompt_logprobs` on the V1 runner."""

from typing import Any

from eagle_patch.core import Call, Contains, Defines, Gap, Harm
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.requests.common import BATCH, UPDATE_STATES
from eagle_patch.patches.upstream import fixed_file, issue
from eagle_patch.seams.runners import V1_SAMPLE_TOKENS
from eagle_patch.seams.views import Runner
from eagle_patch.seams.worker import V1_RUNNER_BUILT


def _return_them_once(plan: Plan, runner: Runner) -> None:
    """A request that is pre-empted reads its prompt again, and returns its logprobs twice.

    It is so without a head too, but drafts take room in the cache, and so change which it hits.
    """

    def update_states(call: Call[Runner]) -> object:
        result, due = call.proceed(), runner.input_batch.num_prompt_logprobs
        for name in [x for x in due if runner.requests[x].output_token_ids]:
            del due[name]
        return result

    UPDATE_STATES.wrap(runner, update_states)


ONCE = Patch(
    name="prompt-logprobs-once",
    gives="prompt_logprobs that are not repeated after a pre-emption",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap("<0.12.0", Contains(BATCH, "self.num_prompt_logprobs")),
    hooks=(V1_RUNNER_BUILT.on(_return_them_once), UPDATE_STATES),
    upstream=fixed_file("0.12.0", "v1/worker/gpu_model_runner.py"),
)


def _sample_from_a_copy(call: Call[Any]) -> object:
    """All graphs share their memory, and the head's run before the prompt is scored."""
    runner = call.instance
    holder = runner if hasattr(runner, "num_prompt_logprobs") else runner.input_batch
    if holder.num_prompt_logprobs and (state := runner.execute_model_state):
        runner.execute_model_state = state._replace(hidden_states=state.hidden_states.clone())
    return call.proceed()


def _keep_the_states(plan: Plan, runner: Runner) -> None:
    V1_SAMPLE_TOKENS.wrap(runner, _sample_from_a_copy)


WITH_GRAPHS = Patch(
    name="prompt-logprobs-graphs",
    gives="prompt_logprobs from the target's states, and not from what the head's graph left there",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap(">=0.11.1,<0.34.0", Defines(V1_SAMPLE_TOKENS.where)),
    hooks=(V1_RUNNER_BUILT.on(_keep_the_states), V1_SAMPLE_TOKENS),
    upstream=issue(53488),
)
PATCHES = ONCE, WITH_GRAPHS
