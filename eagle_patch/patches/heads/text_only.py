"""Under a multimodal target, the proposer passes embeddings to heads that take only token ids."""

from eagle_patch.core import Contains, Gap, Harm, Hook, Says, Shape
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.upstream import pull
from eagle_patch.seams.drafting import DRAFTER_LOADED
from eagle_patch.seams.loading import LLAMA_HEAD
from eagle_patch.seams.views import Module, Proposer

_FORWARD = f"{LLAMA_HEAD}.forward"


def _pass_token_ids(plan: Plan, proposer: Proposer, target: Module) -> None:
    # Every head inherits the method, but only some have the decoder's that it calls.
    decoder = getattr(proposer.model, "model", proposer.model)
    proposer.is_multimodal_model &= hasattr(decoder, "get_input_embeddings")


PATCH = Patch(
    name="text-only-draft",
    gives="text heads for multimodal targets",
    without_it=Harm.CRASH,
    needed_by=lambda launch: launch.is_multimodal,
    gap=Gap(
        ">=0.10.1,<0.11.1",
        Shape(Contains(_FORWARD, "inputs_embeds")) & Says(_FORWARD, "does not support multimodal"),
        fix=Contains(_FORWARD, "self.model(..., ..., ..., inputs_embeds)"),
    ),
    hooks=(Hook(_FORWARD), DRAFTER_LOADED.on(_pass_token_ids)),
    upstream=pull(25667),
)
