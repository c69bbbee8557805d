"""vLLM refuses EAGLE-3 unless the target's ``model_type`` is on a list inside a validator."""

from typing import Any

from eagle_patch.patches.launch import Launch
from eagle_patch.patching.hooks import WrapValidator, mentions
from eagle_patch.patching.patch import Patch
from eagle_patch.targets.families import family_of

_VALIDATOR = "vllm.config:SpeculativeConfig._verify_args"


def _pass_as_llama(wrapped: Any, instance: Any, args: Any, kwargs: Any) -> Any:
    (config,) = args
    target = config.target_model_config
    if config.method != "eagle3" or not (
        target and family_of(target.hf_config.architectures or ())
    ):
        return wrapped(config)
    # Every other check in the validator still runs.
    text_config = target.hf_text_config
    model_type, text_config.model_type = text_config.model_type, "llama"
    try:
        return wrapped(config)
    finally:
        text_config.model_type = model_type


def _needed_by(launch: Launch) -> bool:
    return launch.method == "eagle3" and launch.family is not None


PATCH = Patch(
    name="allow-list",
    gives="EAGLE-3 for targets that vLLM's list of model types leaves out",
    hooks=(WrapValidator(_VALIDATOR, _pass_as_llama, containers=("VllmConfig",)),),
    needed_by=_needed_by,
    until="0.22.0",
    has_gap=lambda: mentions(_VALIDATOR, "is only supported for"),
    upstream="https://github.com/vllm-project/vllm/issues/31254",
)
