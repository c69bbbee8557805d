"""vLLM 0.11.0 builds a head's layers with the target's quantisation."""

from eagle_patch.core import Contains, Defines, Gap, Harm, Shape, swapped
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.upstream import pull
from eagle_patch.seams.loading import LOADING_HEAD, MODELS
from eagle_patch.seams.planned import Scope
from eagle_patch.seams.views import Loader, VllmConfig

_LAYER = f"{MODELS}.llama_eagle3:LlamaDecoderLayer"


def _use_own_quantisation(plan: Plan, loader: Loader, config: VllmConfig) -> Scope:
    head = config.speculative_config.draft_model_config
    return swapped(config, "quant_config", config.get_quantization_config(head, loader.load_config))


PATCH = Patch(
    name="draft-quantisation",
    gives="an unquantised head beside a quantised target",
    without_it=Harm.CRASH,
    needed_by=lambda launch: launch.is_quantised,
    gap=Gap(
        ">=0.11.0,<0.11.1",
        Shape(Contains(_LAYER, "vllm_config"))
        & Contains(_LAYER, "quant_config = vllm_config.quant_config"),
        fix=Defines(f"{_LAYER}.get_quant_config"),
    ),
    hooks=(LOADING_HEAD.on(_use_own_quantisation),),
    upstream=pull(25883),
)
