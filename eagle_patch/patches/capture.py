"""Models that have no EAGLE-3 interface get one."""

from typing import Any

from eagle_patch import EaglePatchError
from eagle_patch.patches.launch import Launch, always
from eagle_patch.patches.loading import MODELS, before_target_weights
from eagle_patch.patching.hooks import Hook, Provide, resolve
from eagle_patch.patching.patch import Patch
from eagle_patch.targets.anatomy import alias_shared_weights, decoder_of, runs_on_transformers
from eagle_patch.targets.families import DEEPSEEK, QWEN2, QWEN2_MOE, Family, how_to_register
from eagle_patch.targets.interface import SETTER, equip, members


def _interface(module: str, stem: str, family: Family, **record: Any) -> Patch:
    """On the class, so that it holds under loaders that go their own way too, such as GGUF's."""
    model = f"{MODELS}.{module}:{stem}ForCausalLM"
    layer = f"{MODELS}.{module}:{stem}DecoderLayer.forward"
    return Patch(
        hooks=(
            Hook(layer, parameters=("positions", "hidden_states", "residual")),
            *(Provide(f"{model}.{name}", value) for name, value in members(family).items()),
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


def _equip_if_lacking(model: Any, launch: Launch, vllm_config: Any) -> None:
    if launch.family:
        alias_shared_weights(model, launch.family)
    if launch.aux_ids and not _captures(model, launch):
        if launch.family is None:
            raise EaglePatchError(how_to_register(launch.target.architectures))
        equip(model, launch.family)


def _captures(model: Any, launch: Launch) -> bool:
    if not hasattr(model, SETTER):
        return False
    if not (launch.family and launch.target.is_multimodal) or runs_on_transformers(model):
        return True
    # A multimodal class has the method whichever language model it holds.
    decoder = decoder_of(model, launch.family)
    return decoder is None or hasattr(decoder, "aux_hidden_state_layers")


FAMILIES = Patch(
    name="eagle3-families",
    gives="EAGLE-3 for the other families, multimodal models around them, and vendors' classes",
    hooks=(before_target_weights(_equip_if_lacking),),
    needed_by=always,
)
