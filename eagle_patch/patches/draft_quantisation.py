"""vLLM 0.11.0 builds a draft's layers with the target's quantisation."""

from typing import Any

from eagle_patch.patches import manifest
from eagle_patch.patches.loading import LOAD_MODEL
from eagle_patch.patching.hooks import Wrap, argument
from eagle_patch.patching.install import Install
from eagle_patch.patching.patch import Patch


def _load_with_own_quantisation(wrapped: Any, loader: Any, args: Any, kwargs: Any) -> Any:
    vllm_config = argument("vllm_config", wrapped, args, kwargs)
    model_config = argument("model_config", wrapped, args, kwargs)
    if model_config is vllm_config.model_config or not manifest.launch_of(vllm_config):
        return wrapped(*args, **kwargs)
    targets = vllm_config.quant_config
    vllm_config.quant_config = vllm_config.get_quantization_config(model_config, loader.load_config)
    try:
        return wrapped(*args, **kwargs)
    finally:
        vllm_config.quant_config = targets


def _has_gap() -> bool:
    source = Install.find().source("vllm.model_executor.models.llama_eagle3")
    return "quant_config = vllm_config.quant_config" in source


PATCH = Patch(
    name="draft-quantisation",
    gives="an unquantised head beside a quantised target",
    hooks=(
        Wrap(LOAD_MODEL, _load_with_own_quantisation, parameters=("vllm_config", "model_config")),
    ),
    needed_by=lambda launch: launch.target.is_quantised or launch.draft.is_quantised,
    since="0.11.0",
    until="0.11.1",
    has_gap=_has_gap,
    upstream="https://github.com/vllm-project/vllm/pull/25883",
)
