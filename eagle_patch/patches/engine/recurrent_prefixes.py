"""With a prefix cache, a recurrent state moves from block to block, which drafts upset."""

from typing import Any

from eagle_patch.core import Contains, Gap, Harm
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.config import CONFIGURING_ENGINE
from eagle_patch.text import logger

_MATCH = "vllm.v1.core.kv_cache_coordinator:HybridKVCacheCoordinator.find_longest_cache_hit"


def _go_without(plan: Plan, config: Any) -> None:
    """There are faults in matching, caching, allocating and copying states: too many to wrap."""
    cache = config.cache_config
    if cache.enable_prefix_caching:
        logger.warning(
            "Prefix caching is switched off: on %s it changes the answers of a recurrent target "
            "that speculates. To keep it, launch without speculation.",
            plan.vllm,
        )
        cache.enable_prefix_caching, cache.mamba_cache_mode = False, "none"
        cache.mamba_block_size = config.model_config.max_model_len


PATCH = Patch(
    name="recurrent-prefixes",
    gives="right output from a recurrent target, by switching prefix caching off",
    without_it=Harm.WRONG_ANSWERS,
    needed_by=lambda launch: launch.is_recurrent,
    gap=Gap(
        ">=0.15.0,<0.29.0",
        Contains("vllm.config.cache", "mamba_cache_mode")
        # The last of these faults to be fixed: only the first group is cut to the match.
        & (
            Contains(_MATCH, "spec, group_ids, _ = self.attention_groups[0]")
            | Contains(_MATCH, "first_group = self.attention_groups[0]")
        ),
    ),
    hooks=(CONFIGURING_ENGINE.on(_go_without),),
    upstream=fixed_file("0.29.0", "v1/core/kv_cache_coordinator.py"),
)
