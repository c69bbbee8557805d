"""RL frameworks start vLLM with random weights, and then send it only the target's."""

import copy
from contextlib import nullcontext

from eagle_patch.core import Harm, Hook, resolve, swapped
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.upstream import issue
from eagle_patch.seams.loading import LOADING_HEAD
from eagle_patch.seams.planned import Scope
from eagle_patch.seams.views import Loader, VllmConfig

_GET_LOADER = "vllm.model_executor.model_loader:get_model_loader"


def _read_the_checkpoint(plan: Plan, loader: Loader, config: VllmConfig) -> Scope:
    is_chosen_for_the_head = getattr(config.speculative_config, "draft_load_config", None)
    if loader.load_config.load_format != "dummy" or is_chosen_for_the_head:
        return nullcontext()
    usual = copy.copy(loader.load_config)
    usual.load_format = "auto"
    return swapped(loader, "load_weights", resolve(_GET_LOADER)(usual).load_weights)


PATCH = Patch(
    name="head-real-weights",
    gives="the head's own weights when load_format is dummy",
    without_it=Harm.FEWER_DRAFTS,
    needed_by=lambda launch: launch.head.shapes is not None,
    hooks=(LOADING_HEAD.on(_read_the_checkpoint), Hook(_GET_LOADER)),
    upstream=issue(46725),
)
