"""With ``enable_prompt_embeds``, the V1 runner embeds only the places that it has marked as tokens.

It leaves the drafts unmarked, and so tests whatever embeddings were in their places before.
"""

from typing import Any

from eagle_patch.core import Call, Contains, Gap, Harm, OnInstance
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.upstream import issue
from eagle_patch.seams.runners import V1_PREPARE_INPUTS, V1_RUNNER
from eagle_patch.seams.views import Runner
from eagle_patch.seams.worker import V1_RUNNER_BUILT

_TOKEN_AT = OnInstance("vllm.v1.worker.gpu_input_batch:CachedRequestState.get_token_id")


def _any_token_for_the_prompt(call: Call[Any]) -> object:
    """The proposer asks for the one after a chunk. Only the head reads it."""
    return 0 if call.args[0] < call.instance.num_prompt_tokens else call.proceed()


def _mark_all_after_the_prompt(call: Call[Any]) -> object:
    import numpy as np

    result, runner = call.proceed(), call.instance
    batch, marks = runner.input_batch, runner.is_token_ids
    count = batch.num_reqs
    starts = runner.query_start_loc.np[: count + 1]
    prompt_left = batch.num_prompt_tokens[:count] - batch.num_computed_tokens_cpu[:count]
    total, prompt_ends = starts[-1], np.repeat(starts[:-1] + prompt_left, np.diff(starts))
    marks.np[:total] |= np.arange(total) >= prompt_ends
    marks.copy_to_gpu(total)
    # The head embeds every place, and one that is no token holds whatever was there.
    runner.input_ids.gpu[:total].masked_fill_(~marks.gpu[:total], 0)
    for row in batch.req_prompt_embeds:
        state = runner.requests[batch.req_ids[row]] if row < count else None
        if state and state.prompt_token_ids is None and _TOKEN_AT.name not in vars(state):
            _TOKEN_AT.wrap(state, _any_token_for_the_prompt)
    return result


def _mark_drafts(plan: Plan, runner: Runner) -> None:
    if getattr(runner, "enable_prompt_embeds", False):
        V1_PREPARE_INPUTS.wrap(runner, _mark_all_after_the_prompt)


PATCH = Patch(
    name="prompt-embeds",
    gives="right tokens with enable_prompt_embeds",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap(">=0.11.0,<0.34.0", Contains(V1_RUNNER, "self.is_token_ids")),
    hooks=(V1_RUNNER_BUILT.on(_mark_drafts), V1_PREPARE_INPUTS, _TOKEN_AT),
    upstream=issue(37170),
)
