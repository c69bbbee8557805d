"""What vLLM's own block drafter misreads in a head's config."""

from typing import Any

from eagle_patch.checkpoints.blocks import Block
from eagle_patch.core import Contains, Gap, Harm
from eagle_patch.launch import Launch, Patch, Plan
from eagle_patch.launch.facts import has_vllms_block_drafter
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.config import HEAD_CONFIGURED

_TRANSLATE = "vllm.transformers_utils.configs.speculators.algos:update_dflash"
_MODEL = "vllm.model_executor.models.qwen3_dflash:DFlashQwen3Model.__init__"


def _is_misread(launch: Launch) -> bool:
    """speculators trains only a head's sliding layers to be causal. vLLM makes all so."""
    is_theirs = has_vllms_block_drafter(launch) and launch.head.layout == "speculators"
    return is_theirs and Block(launch.head).is_known and not all(Block(launch.head).is_causal)


def _go_by_each_layers_kind(plan: Plan, config: Any) -> None:
    if settings := getattr(config.draft_model_config.hf_config, "dflash_config", None):
        if any(Block(plan.launch.head).is_causal):
            settings.pop("causal", None)
        else:
            settings["causal"] = False


CAUSALITY = Patch(
    name="block-causality",
    gives="speculators' DFlash heads with full attention that is not causal, as they were trained",
    without_it=Harm.FEWER_DRAFTS,
    needed_by=_is_misread,
    gap=Gap(">=0.26.0", Contains(_TRANSLATE, "'sliding_window_non_causal'")),
    hooks=(HEAD_CONFIGURED.on(_go_by_each_layers_kind),),
)


def _name_the_aux_layers(plan: Plan, config: Any) -> None:
    """The model only counts them, and takes a head that has none here to have one a layer."""
    head, aux = config.draft_model_config.hf_config, plan.launch.aux
    if aux:
        head.eagle_config = {**(getattr(head, "eagle_config", None) or {}), "layer_ids": [*aux.ids]}


AUX_COUNT = Patch(
    name="block-aux-count",
    gives="a DSpark head whose number of aux layers differs from its own number of layers",
    without_it=Harm.CRASH,
    needed_by=has_vllms_block_drafter,
    gap=Gap(">=0.20.0,<0.27.0", Contains(_MODEL, "len(drafter_config['layer_ids'])")),
    hooks=(HEAD_CONFIGURED.on(_name_the_aux_layers),),
    upstream=fixed_file("0.27.1", "model_executor/models/qwen3_dflash.py"),
)
PATCHES = CAUSALITY, AUX_COUNT
