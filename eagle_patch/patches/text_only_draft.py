"""Under a multimodal target, the proposer passes embeddings to heads that take only token ids."""

from typing import Any

from eagle_patch.patches import manifest
from eagle_patch.patches.loading import MODELS
from eagle_patch.patches.v1_proposer import PROPOSER
from eagle_patch.patching.hooks import Hook, Wrap, mentions
from eagle_patch.patching.patch import Patch

_FORWARD = f"{MODELS}.llama_eagle3:Eagle3LlamaForCausalLM.forward"


def _load_model(wrapped: Any, proposer: Any, args: Any, kwargs: Any) -> Any:
    result = wrapped(*args, **kwargs)
    if manifest.launch_of(proposer.vllm_config):
        # Every head inherits the method, but only some have the decoder's that it calls.
        decoder = getattr(proposer.model, "model", proposer.model)
        proposer.is_multimodal_model &= hasattr(decoder, "get_input_embeddings")
    return result


PATCH = Patch(
    name="text-only-draft",
    gives="text heads for multimodal targets",
    hooks=(Hook(_FORWARD), Wrap(f"{PROPOSER}.load_model", _load_model)),
    needed_by=lambda launch: launch.target.is_multimodal,
    since="0.10.1",
    until="0.11.1",
    has_gap=lambda: mentions(_FORWARD, "does not support multimodal"),
)
