"""Adds to the key of the target's compiled graphs, from inside a worker."""

from eagle_patch.launch import manifest
from eagle_patch.seams.views import Module, VllmConfig


def add_to_key(model: Module, config: VllmConfig, finding: str = "") -> None:
    """With the plan's note, which the config of a multimodal model's decoder does not have."""
    for module in model.modules():
        if hasattr(module, "do_not_compile") and (own := vars(module).get("vllm_config")):
            own.model_config.hf_config.eagle_patch_key = f"{manifest.note_in(config)}; {finding}"
