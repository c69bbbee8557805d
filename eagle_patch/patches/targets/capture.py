"""Models that have no EAGLE-3 interface get one."""

from eagle_patch.core import Defines, Gap, Harm, Hook, Provide
from eagle_patch.launch import Launch, Patch, Plan
from eagle_patch.patches.upstream import fixed_file, pull
from eagle_patch.seams.loading import MODELS, TARGET_BUILT, TARGET_LOADED
from eagle_patch.seams.views import Module, VllmConfig
from eagle_patch.targets.families import DEEPSEEK, QWEN2, QWEN2_MOE, Family, no_layers
from eagle_patch.targets.interface import SETTER, equip, members
from eagle_patch.targets.model_parts import (
    alias_shared_weights,
    alias_transformers_embedding,
    decoder_of,
    runs_on_transformers,
)


def _interface(
    name: str, gives: str, family: Family, stem: str, until: str, upstream: str
) -> Patch:
    """On the class, so that it holds under loaders that go their own way too, such as GGUF's."""
    model, layer = f"{MODELS}.{stem}ForCausalLM", f"{MODELS}.{stem}DecoderLayer.forward"
    return Patch(
        name=name,
        gives=gives,
        without_it=Harm.CRASH,
        needed_by=lambda x: bool(
            x.aux_ids and x.family and x.family.model_types == family.model_types
        ),
        gap=Gap(f"<{until}", Defines(model), fix=Defines(f"{model}.{SETTER}")),
        hooks=(
            Hook(layer, parameters=("positions", "hidden_states", "residual")),
            *(Provide(f"{model}.{member}", value) for member, value in members(family).items()),
        ),
        upstream=upstream,
    )


DEEPSEEK_EAGLE3 = _interface(
    "eagle3-deepseek",
    "EAGLE-3 for DeepSeek V2, V3 and Kimi-K2",
    DEEPSEEK,
    "deepseek_v2:DeepseekV2",
    until="0.18.0",
    upstream=pull(36361),
)
QWEN2_EAGLE3 = _interface(
    "eagle3-qwen2",
    "EAGLE-3 for Qwen2",
    QWEN2,
    "qwen2:Qwen2",
    until="0.10.2",
    upstream=fixed_file("0.10.2", "model_executor/models/qwen2.py"),
)
QWEN2_MOE_EAGLE3 = _interface(
    "eagle3-qwen2-moe",
    "EAGLE-3 for Qwen2-MoE",
    QWEN2_MOE,
    "qwen2_moe:Qwen2Moe",
    until="0.35.0",
    upstream=fixed_file("0.35.0", "model_executor/models/qwen2_moe.py"),
)


def _equip_if_lacking(plan: Plan, model: Module, config: VllmConfig) -> None:
    launch = plan.launch
    family = launch.family_in(model)
    if launch.aux_ids and not _declares_capture(model, family, launch):
        if family is None:
            raise no_layers(launch.target.architectures, launch.target.num_layers)
        equip(model, family)


def _declares_capture(model: Module, family: Family | None, launch: Launch) -> bool:
    from vllm.model_executor.models import interfaces

    # Some classes have the methods without the rest of the protocol, which the runner asks for.
    if not (hasattr(model, SETTER) and getattr(interfaces, "supports_eagle3", bool)(model)):
        return False
    if not (family and launch.is_multimodal) or runs_on_transformers(model):
        return True
    # A multimodal class has the method whichever language model it holds.
    decoder = decoder_of(model, family)
    return decoder is None or hasattr(decoder, "aux_hidden_state_layers")


def _show_shared_weights(plan: Plan, model: Module) -> None:
    if runs_on_transformers(model):
        alias_transformers_embedding(model)
    elif family := plan.launch.family_in(model):
        alias_shared_weights(model, family)


FAMILIES = Patch(
    name="eagle3-families",
    gives="the EAGLE-3 interface for every other target, multimodal ones and vendors' classes too",
    without_it=Harm.CRASH,
    hooks=(TARGET_BUILT.on(_equip_if_lacking), TARGET_LOADED.on(_show_shared_weights)),
    upstream="vLLM adds the interface one model at a time, so there is no one change.",
)
PATCHES = DEEPSEEK_EAGLE3, QWEN2_EAGLE3, QWEN2_MOE_EAGLE3, FAMILIES
