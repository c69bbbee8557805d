"""speculators trains only a head's sliding layers to be causal. vLLM's drafter makes all so."""

from typing import Any

from eagle_patch.checkpoints.blocks import Block
from eagle_patch.core import Contains, Gap, Harm
from eagle_patch.launch import Launch, Patch, Plan
from eagle_patch.launch.facts import has_vllms_block_drafter
from eagle_patch.seams.config import HEAD_CONFIGURED

_TRANSLATE = "vllm.transformers_utils.configs.speculators.algos:update_dflash"


def _is_misread(launch: Launch) -> bool:
    is_theirs = has_vllms_block_drafter(launch) and launch.head.layout == "speculators"
    return is_theirs and Block(launch.head).is_known and not all(Block(launch.head).is_causal)


def _go_by_each_layers_kind(plan: Plan, config: Any) -> None:
    if settings := getattr(config.draft_model_config.hf_config, "dflash_config", None):
        if any(Block(plan.launch.head).is_causal):
            settings.pop("causal", None)
        else:
            settings["causal"] = False


PATCH = Patch(
    name="block-causality",
    gives="speculators' DFlash heads with full attention that is not causal, as they were trained",
    without_it=Harm.FEWER_DRAFTS,
    needed_by=_is_misread,
    gap=Gap(">=0.26.0", Contains(_TRANSLATE, "'sliding_window_non_causal'")),
    hooks=(HEAD_CONFIGURED.on(_go_by_each_layers_kind),),
)
