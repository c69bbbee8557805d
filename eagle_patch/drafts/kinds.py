"""The kind of head that no vLLM release has a model for."""

from eagle_patch.drafts.checkpoint import Draft

QWEN2_EAGLE1_NAMES = (
    "Qwen2ForCausalLMEagle",
    "EagleQwen2ForCausalLM",
    "EagleQwen2ForCausalLMEagle",
)


def is_qwen2_eagle1(draft: Draft, method: str = "eagle") -> bool:
    # vLLM prefixes a draft's "Qwen2ForCausalLM", so that name stays the target's in its registry.
    names = {"Qwen2ForCausalLM", *QWEN2_EAGLE1_NAMES}
    return method == "eagle" and not names.isdisjoint(draft.architectures)
