"""A head's vocabulary may be a little smaller or larger than its target's.

A token beyond either model's embedding would end the engine.
"""

from eagle_patch.core import Call, Harm
from eagle_patch.launch import Launch, Patch, Plan
from eagle_patch.patches.upstream import issue
from eagle_patch.seams.loading import COMPUTE_LOGITS, HEAD_BUILT
from eagle_patch.seams.views import Module, Tensor


def _differ(launch: Launch) -> bool:
    return launch.head.vocab_size != launch.target.vocab_size


def _keep_tokens_in_range(plan: Plan, head: Module) -> None:
    known = min(plan.launch.head.vocab_size, plan.launch.target.vocab_size)

    def read_as_the_last(embedding: Module, inputs: tuple[Tensor]) -> Tensor:
        return inputs[0].clamp(max=known - 1)

    def never_draft_the_others(call: Call[Module]) -> Tensor:
        logits = call.proceed()
        logits[..., known:] = float("-inf")
        return logits

    if plan.launch.head.vocab_size > known:
        COMPUTE_LOGITS.wrap(head, never_draft_the_others)
    elif (embedding := getattr(head.model, "embed_tokens", None)) is not None:
        # A module hook, since this is compiled. It goes if the head takes the target's embedding.
        embedding.register_forward_pre_hook(read_as_the_last)


PATCH = Patch(
    name="head-vocabulary",
    gives="tokens that only the target has, such as added ones, or only the head",
    without_it=Harm.CRASH,
    needed_by=_differ,
    hooks=(HEAD_BUILT.on(_keep_tokens_in_range), COMPUTE_LOGITS),
    upstream=issue(43369),
)
