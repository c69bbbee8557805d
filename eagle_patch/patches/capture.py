"""Models that have no EAGLE-3 interface get one."""

from functools import partial
from typing import Any

import wrapt

from eagle_patch.patches import manifest
from eagle_patch.patches.preflight import LOAD_MODEL
from eagle_patch.patching.hooks import Hook, Provide, Wrap, argument, resolve
from eagle_patch.patching.patch import Patch
from eagle_patch.targets.capture import layers_of
from eagle_patch.targets.families import DEEPSEEK, QWEN2, QWEN2_MOE, Family
from eagle_patch.targets.interface import MEMBERS

MODELS = "vllm.model_executor.models"
SETTER = "set_aux_hidden_state_layers"


def _interface(module: str, stem: str, family: Family, **record: Any) -> Patch:
    model = f"{MODELS}.{module}:{stem}ForCausalLM"
    layer = f"{MODELS}.{module}:{stem}DecoderLayer.forward"
    return Patch(
        hooks=(
            Hook(layer, parameters=("positions", "hidden_states", "residual")),
            *(Provide(f"{model}.{name}", value) for name, value in MEMBERS.items()),
        ),
        needed_by=lambda launch: launch.captures(family),
        has_gap=lambda: not hasattr(resolve(model), SETTER),
        **record,
    )


DEEPSEEK_EAGLE3 = _interface(
    "deepseek_v2",
    "DeepseekV2",
    DEEPSEEK,
    name="eagle3-deepseek",
    gives="EAGLE-3 for DeepSeek V2, V3 and Kimi-K2",
    until="0.18.0",
    upstream="https://github.com/vllm-project/vllm/pull/36361",
)
QWEN2_EAGLE3 = _interface(
    "qwen2", "Qwen2", QWEN2, name="eagle3-qwen2", gives="EAGLE-3 for Qwen2", until="0.10.2"
)
QWEN2_MOE_EAGLE3 = _interface(
    "qwen2_moe",
    "Qwen2Moe",
    QWEN2_MOE,
    name="eagle3-qwen2-moe",
    gives="EAGLE-3 for Qwen2-MoE",
    until="0.35.0",
)


def _equip_loaded_class(wrapped: Any, loader: Any, args: Any, kwargs: Any) -> Any:
    vllm_config = argument("vllm_config", wrapped, args, kwargs)
    launch = manifest.launch_of(vllm_config)
    is_target = argument("model_config", wrapped, args, kwargs) is vllm_config.model_config
    if not (launch and launch.family and launch.aux_ids and is_target):
        return wrapped(*args, **kwargs)

    def equip(load_weights: Any, instance: Any, args: Any, kwargs: Any) -> Any:
        model = argument("model", load_weights, args, kwargs)
        if not hasattr(model, SETTER):
            layers_of(model)
            for name, member in MEMBERS.items():
                vars(model)[name] = partial(member, model) if callable(member) else member
        return load_weights(*args, **kwargs)

    with wrapt.scoped_function_wrapper(loader, "load_weights", equip):
        return wrapped(*args, **kwargs)


VENDOR_CLASSES = Patch(
    name="eagle3-vendor-classes",
    gives="EAGLE-3 for a vendor's own class registered under one of those models' names",
    hooks=(Wrap(LOAD_MODEL, _equip_loaded_class, parameters=("vllm_config", "model_config")),),
    needed_by=lambda launch: launch.family is not None and bool(launch.aux_ids),
)
