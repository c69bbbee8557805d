"""One way for a hardware backend to supply the head's attention metadata, on every release."""

from eagle_patch.backends.lookup import attention_group, draft_layers, is_latent, metadata_builder
from eagle_patch.backends.selection import register_backend, swap_build_attn_metadata, use_backend
from eagle_patch.backends.step import DraftBackend, Phase, Step
from eagle_patch.backends.unreachable_phases import limitations

__all__ = [
    "DraftBackend",
    "Phase",
    "Step",
    "attention_group",
    "draft_layers",
    "is_latent",
    "limitations",
    "metadata_builder",
    "register_backend",
    "swap_build_attn_metadata",
    "use_backend",
]
