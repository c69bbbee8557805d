"""The kind of head that no vLLM release has a model for."""

from eagle_patch.checkpoints.checkpoint import Head

QWEN2_EAGLE1_NAMES = (
    "Qwen2ForCausalLMEagle",
    "EagleQwen2ForCausalLM",
    "EagleQwen2ForCausalLMEagle",
)


def is_qwen2_eagle1(head: Head, aux: object = None) -> bool:
    """``aux`` is None unless the launch's method takes aux states."""
    # vLLM prefixes a head's "Qwen2ForCausalLM", so that name stays the target's in its registry.
    names = {"Qwen2ForCausalLM", *QWEN2_EAGLE1_NAMES}
    return aux is None and not names.isdisjoint(head.architectures)
