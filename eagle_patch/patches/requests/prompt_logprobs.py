"""Faults in `prompt_logprobs`."""

from typing import Any

from eagle_patch.core import Call, Contains, Defines, Gap, Harm, OnInstance, Variant
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.requests.common import BATCH
from eagle_patch.patches.upstream import fixed_file, issue
from eagle_patch.seams.runners import V1_SAMPLE_TOKENS, V1_UPDATE_STATES, V2_PACKAGE, V2_RUNNER
from eagle_patch.seams.views import Runner
from eagle_patch.seams.worker import V1_RUNNER_BUILT, V2_RUNNER_BUILT


def _return_them_once(plan: Plan, runner: Runner) -> None:
    """A request that is pre-empted reads its prompt again, and returns its logprobs twice.

    It is so without a head too, but drafts take room in the cache, and so change which it hits.
    """

    def update_states(call: Call[Runner]) -> object:
        result, due = call.proceed(), runner.input_batch.num_prompt_logprobs
        for name in [x for x in due if runner.requests[x].output_token_ids]:
            del due[name]
        return result

    V1_UPDATE_STATES.wrap(runner, update_states)


ONCE = Patch(
    name="prompt-logprobs-once",
    gives="prompt_logprobs that are not repeated after a pre-emption",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap("<0.12.0", Contains(BATCH, "self.num_prompt_logprobs")),
    hooks=(V1_RUNNER_BUILT.on(_return_them_once), V1_UPDATE_STATES),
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

_SCORER = f"{V2_PACKAGE}sample.prompt_logprob:PromptLogprobsWorker"
_SCORE, _EARLY_SCORE = (OnInstance(f"{x}.compute_prompt_logprobs") for x in (_SCORER, V2_RUNNER))


def _return_after_the_last_token(plan: Plan, runner: Any) -> None:
    """A last chunk of one token has nothing to score, so the earlier chunks' are never returned.

    It is so without a head too, but drafts take room in a step, and so move the chunks' ends.
    """
    scorer = getattr(runner, "prompt_logprobs_worker", None)

    def held(name: str) -> Any:
        if scorer:
            return scorer.in_progress_prompt_logprobs.get(name)
        return runner.req_states.extra_data[name].in_progress_prompt_logprobs

    def score(call: Call[Any]) -> object:
        import torch

        names = call.args[2 if scorer else 1].req_ids
        before = {name: len(chunks) for name in names if (chunks := held(name))}
        scored = call.proceed()
        for name, count in before.items():
            if len(chunks := held(name)) == count:
                scored[name] = type(chunks[0])(
                    *map(torch.cat, zip(*(x[:3] for x in chunks), strict=True))
                )
                chunks.clear()
        return scored

    (_SCORE if scorer else _EARLY_SCORE).wrap(scorer or runner, score)


_SKIPS_IT = "computed_prefill < prompt_lens - 1"
LAST_CHUNK = Patch(
    name="prompt-logprobs-chunks-v2",
    gives="prompt_logprobs for a prompt whose last chunk is one token",
    without_it=Harm.WRONG_ANSWERS,
    hooks=tuple(
        Variant(
            Gap(releases, Contains(hook.where, _SKIPS_IT)),
            V2_RUNNER_BUILT.on(_return_after_the_last_token),
            hook,
        )
        for releases, hook in ((">=0.12.0,<0.15.0", _EARLY_SCORE), (">=0.15.0,<0.21.0", _SCORE))
    ),
    upstream=fixed_file("0.21.0", "v1/worker/gpu/sample/prompt_logprob.py"),
)
PATCHES = ONCE, WITH_GRAPHS, LAST_CHUNK
