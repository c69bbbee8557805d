"""A request that is pre-empted reads its prompt again, and returns its prompt's logprobs twice.

It is so without a head too, but drafts take room in the cache, and so change which it hits.
"""

from eagle_patch.core import Call, Contains, Gap, Harm
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.requests.common import BATCH, UPDATE_STATES
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.views import Runner
from eagle_patch.seams.worker import V1_RUNNER_BUILT


def _return_them_once(plan: Plan, runner: Runner) -> None:
    def update_states(call: Call[Runner]) -> object:
        result, due = call.proceed(), runner.input_batch.num_prompt_logprobs
        for name in [x for x in due if runner.requests[x].output_token_ids]:
            del due[name]
        return result

    UPDATE_STATES.wrap(runner, update_states)


PATCH = Patch(
    name="prompt-logprobs-once",
    gives="prompt_logprobs that are not repeated after a pre-emption",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap("<0.12.0", Contains(BATCH, "self.num_prompt_logprobs")),
    hooks=(V1_RUNNER_BUILT.on(_return_them_once), UPDATE_STATES),
    upstream=fixed_file("0.12.0", "v1/worker/gpu_model_runner.py"),
)
