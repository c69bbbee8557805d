"""vLLM refuses EAGLE-3 unless the target's ``model_type`` is on a list inside a validator."""

from typing import Any

from eagle_patch import EaglePatchError
from eagle_patch.patches import manifest
from eagle_patch.patches.launch import Launch
from eagle_patch.patching.hooks import WrapValidator, mentions
from eagle_patch.patching.patch import Patch
from eagle_patch.targets.families import how_to_register

_VALIDATOR = "vllm.config:SpeculativeConfig._verify_args"
_REFUSAL = "is only supported for"


def _pass_as_llama(wrapped: Any, instance: Any, args: Any, kwargs: Any) -> Any:
    (config,) = args
    launch = manifest.read(config)
    if launch is None or launch.method != "eagle3":
        return wrapped(config)
    if launch.family is None:
        return _point_to_the_way_out(wrapped, config, launch)
    # Every other check in the validator still runs.
    text_config = config.target_model_config.hf_text_config
    model_type, text_config.model_type = text_config.model_type, "llama"
    try:
        return wrapped(config)
    finally:
        text_config.model_type = model_type


def _point_to_the_way_out(validate: Any, config: Any, launch: Launch) -> Any:
    try:
        return validate(config)
    except ValueError as error:
        if _REFUSAL not in str(error):
            raise
        raise EaglePatchError(how_to_register(launch.target.architectures)) from None


def _needed_by(launch: Launch) -> bool:
    return launch.method == "eagle3" and launch.family is not None


PATCH = Patch(
    name="allow-list",
    gives="EAGLE-3 for targets that vLLM's list of model types leaves out",
    hooks=(WrapValidator(_VALIDATOR, _pass_as_llama, containers=("VllmConfig",)),),
    needed_by=_needed_by,
    until="0.22.0",
    has_gap=lambda: mentions(_VALIDATOR, _REFUSAL),
    upstream="https://github.com/vllm-project/vllm/issues/31254",
)
