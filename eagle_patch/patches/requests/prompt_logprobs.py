"""A request that is pre-empted reads its prompt again, and returns its prompt's logprobs twice.

It is so without a draft too, but drafts take room in the cache, and so change which it hits.
"""

from eagle_patch.launch.facts import always
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.patching.call import Call
from eagle_patch.patching.probes import Contains
from eagle_patch.patching.wrapping import intercept
from eagle_patch.seams.views import Runner
from eagle_patch.seams.worker import WORKER, WORKER_UP_TO_0_11, WorkerStart

_ASKS_AGAIN = Contains("vllm.v1.worker.gpu_input_batch:InputBatch", "self.num_prompt_logprobs")


def _return_them_once(plan: Plan, runner: Runner) -> None:
    def update_states(call: Call[Runner]) -> object:
        result, due = call.proceed(), runner.input_batch.num_prompt_logprobs
        for name in [x for x in due if runner.requests[x].output_token_ids]:
            del due[name]
        return result

    intercept(runner, "_update_states", update_states)


def _patch(name: str, start: WorkerStart, since: str | None, until: str) -> Patch:
    return Patch(
        name=name,
        gives="prompt_logprobs that are not repeated after a pre-emption",
        hooks=(start.v1_runner.on(_return_them_once),),
        needed_by=always,
        since=since,
        until=until,
        fits=start.is_there & _ASKS_AGAIN,
        upstream=fixed_file("0.12.0", "v1/worker/gpu_model_runner.py"),
    )


PATCHES = (
    _patch("prompt-logprobs-once-0.10", WORKER_UP_TO_0_11, None, "0.11.1"),
    _patch("prompt-logprobs-once", WORKER, "0.11.1", "0.12.0"),
)
