"""vLLM 0.11.0 builds a draft's layers with the target's quantisation."""

from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.upstream import pull
from eagle_patch.patching.probes import Contains, Defines, Probe
from eagle_patch.patching.wrapping import swapped
from eagle_patch.seams.loading import LOADING_DRAFT, MODELS
from eagle_patch.seams.planned import Scope
from eagle_patch.seams.views import Loader, VllmConfig

_LAYER = f"{MODELS}.llama_eagle3:LlamaDecoderLayer"


def _use_own_quantisation(plan: Plan, loader: Loader, config: VllmConfig) -> Scope:
    draft = config.speculative_config.draft_model_config
    return swapped(
        config, "quant_config", config.get_quantization_config(draft, loader.load_config)
    )


PATCH = Patch(
    name="draft-quantisation",
    gives="an unquantised head beside a quantised target",
    hooks=(LOADING_DRAFT.on(_use_own_quantisation),),
    needed_by=lambda launch: launch.is_quantised,
    since="0.11.0",
    until="0.11.1",
    probe=Probe(
        problem=Contains(_LAYER, "quant_config = vllm_config.quant_config"),
        fix=Defines(f"{_LAYER}.get_quant_config"),
    ),
    fits=Contains(_LAYER, "vllm_config"),
    upstream=pull(25883),
)
