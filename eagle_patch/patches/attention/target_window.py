"""If all of a target's layers have a sliding window, vLLM gives it to the head's layers too."""

from contextlib import nullcontext

from eagle_patch.core import Harm, swapped
from eagle_patch.launch import Launch, Patch, Plan
from eagle_patch.patches.attention import cache_groups
from eagle_patch.seams.loading import LOADING_HEAD
from eagle_patch.seams.planned import Scope
from eagle_patch.seams.views import Loader, VllmConfig


def _is_narrowed(launch: Launch) -> bool:
    window, head = launch.target.config.get("sliding_window"), launch.head.config
    has_one_too = head.get("sliding_window") and not head.get("layer_types")
    return isinstance(window, int) and window < launch.max_model_len and not has_one_too


def _hide_the_window(plan: Plan, loader: Loader, config: VllmConfig) -> Scope:
    # FlashInfer cannot have two windows in one group. Where we ask for one, it runs no head anyway.
    has_one_group = config.scheduler_config.disable_hybrid_kv_cache_manager
    if has_one_group and cache_groups.PATCH.name not in plan.patches:
        return nullcontext()
    return swapped(config.cache_config, "sliding_window", None)


PATCH = Patch(
    name="head-full-attention",
    gives="a head with full attention that does not get its target's sliding window",
    without_it=Harm.FEWER_DRAFTS,
    # A plugin's runner may not cope with the second group of layers that this makes.
    needed_by=lambda launch: _is_narrowed(launch) and not launch.is_on_plugin,
    hooks=(LOADING_HEAD.on(_hide_the_window),),
)
