"""vLLM refuses EAGLE-3 unless the target's ``model_type`` is on a list inside a validator."""

from eagle_patch.core import Call, Contains, Defines, Gap, Harm, Says
from eagle_patch.core.hooks import WrapValidator
from eagle_patch.launch import Patch
from eagle_patch.patches.upstream import pull
from eagle_patch.seams.planned import in_speculative_config

_NAME = "allow-list"
_VALIDATOR = "vllm.config:SpeculativeConfig._verify_args"
_HAS_LIST = Says(_VALIDATOR, "is only supported for")


def _pass_as_llama(call: Call[None]) -> object:
    plan = in_speculative_config(call)
    if not (plan and _NAME in plan.patches):
        return call.proceed()
    # Every other check in the validator still runs.
    text_config = call.args[0].target_model_config.hf_text_config
    model_type, text_config.model_type = text_config.model_type, "llama"
    try:
        return call.proceed()
    finally:
        text_config.model_type = model_type


_READS_THE_TYPE = Contains(_VALIDATOR, "self.target_model_config.hf_text_config.model_type")

PATCH = Patch(
    name=_NAME,
    gives="EAGLE-3 for targets that vLLM's list of model types leaves out",
    without_it=Harm.CRASH,
    needed_by=lambda launch: launch.aux is not None,
    gap=Gap("<0.22.0", _HAS_LIST, fix=Defines(_VALIDATOR) & ~_HAS_LIST & ~_READS_THE_TYPE),
    hooks=(WrapValidator(_VALIDATOR, _pass_as_llama, containers=("VllmConfig",)),),
    upstream=pull(42536),
)
