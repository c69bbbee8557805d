"""The kinds of head that not every vLLM release has a model for."""

from collections.abc import Callable
from dataclasses import dataclass

from eagle_patch.drafts.checkpoint import Draft


@dataclass(frozen=True)
class HeadKind:
    #: As the subject of a sentence.
    description: str
    method: str
    recognises: Callable[[Draft], bool]
    #: The first release with a model of its own; None if none has.
    first_release: str | None
    #: Ours, as ``module:Class``, and the architectures that it is registered under.
    model: str | None = None
    architectures: tuple[str, ...] = ()

    def describes(self, method: str, draft: Draft) -> bool:
        return method == self.method and self.recognises(draft)


_QWEN2_NAMES = ("Qwen2ForCausalLMEagle", "EagleQwen2ForCausalLM", "EagleQwen2ForCausalLMEagle")

QWEN2_EAGLE1 = HeadKind(
    "An EAGLE-1 head with a Qwen2 layer",
    "eagle",
    # vLLM prefixes a draft's "Qwen2ForCausalLM", so that name stays the target's in its registry.
    lambda draft: bool({"Qwen2ForCausalLM", *_QWEN2_NAMES}.intersection(draft.architectures)),
    None,
    "eagle_patch.heads.qwen2:EagleQwen2ForCausalLM",
    _QWEN2_NAMES,
)
KINDS = (
    QWEN2_EAGLE1,
    HeadKind(
        "An EAGLE-3 head with latent attention (Eagle3DeepseekV2ForCausalLM)",
        "eagle3",
        lambda draft: draft.is_latent,
        "0.18.0",
    ),
    HeadKind(
        "An EAGLE-3 head with a Qwen3 layer (q_norm and k_norm)",
        "eagle3",
        lambda draft: draft.has("layers.0.self_attn.q_norm.weight"),
        "0.24.0",
    ),
)
