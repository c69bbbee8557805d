"""Old runners hand the head the pages of the first KV-cache group, whichever it is in.

Sliding-window and full layers form several groups, which share their tensors. The head then
writes over the target's keys, and the output itself is wrong.
"""

from typing import Any

from eagle_patch.core import Contains, Defines, Gap, Harm, Hook, Says, Shape
from eagle_patch.launch import Launch, Patch, Plan
from eagle_patch.patches.attention.latent_target import GROUPS_BY_SHAPE
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.config import ENGINE_CONFIGURED
from eagle_patch.seams.runners import V1_RUNNER, is_on_v2
from eagle_patch.seams.views import VllmConfig

_PREPARE = f"{V1_RUNNER}._prepare_inputs"
_TAKES_A_GROUP = Contains(_PREPARE, "spec_decode_common_attn_metadata is None")


def _has_window(launch: Launch) -> bool:
    keys = "sliding_window", "interleaved_sliding_window"
    return any(model.config.get(key) for model in (launch.target, launch.head) for key in keys)


def _keep_one_group(plan: Plan, config: VllmConfig) -> None:
    config.scheduler_config.disable_hybrid_kv_cache_manager = True


PATCH = Patch(
    name="one-cache-group",
    gives="right output from targets that mix sliding-window and full attention",
    without_it=Harm.WRONG_ANSWERS,
    needed_by=_has_window,
    gap=Gap(
        "<0.11.0", Shape(_TAKES_A_GROUP), fix=Contains(_PREPARE, "self.drafter.attn_layer_names")
    ),
    hooks=(Hook(_PREPARE), ENGINE_CONFIGURED.on(_keep_one_group)),
    upstream=fixed_file("0.11.0", "v1/worker/gpu_model_runner.py"),
)


def _keep_one_group_on_v1(plan: Plan, config: VllmConfig) -> None:
    if not is_on_v2(plan, config):
        _keep_one_group(plan, config)


MIXED_HEAD = Patch(
    name="mixed-window-head",
    gives="heads with both sliding-window and full layers, on the V1 runner",
    without_it=Harm.CRASH,
    needed_by=lambda launch: len(set(launch.head.windows)) > 1,
    gap=Gap(">=0.11.0,<0.34.0", Defines(V1_RUNNER) & GROUPS_BY_SHAPE),
    hooks=(ENGINE_CONFIGURED.on(_keep_one_group_on_v1),),
)


_MATCH_WINDOW = "vllm.v1.core.single_type_kv_cache_manager:SlidingWindowManager"


def _keep_one_group_for_prefixes(plan: Plan, config: Any) -> None:
    """The smaller page gets a larger block, and a window's match cannot be cut back to that."""
    if config.cache_config.enable_prefix_caching:
        _keep_one_group(plan, config)


UNEVEN_BLOCKS = Patch(
    name="window-prefixes",
    gives="prefix caching with sliding-window layers and a head whose pages have another size",
    without_it=Harm.CRASH,
    needed_by=lambda x: _has_window(x) and x.has_other_page_size and not x.is_recurrent,
    gap=Gap(">=0.12.0,<0.19.0", Says(_MATCH_WINDOW, "not compatible with eagle")),
    hooks=(ENGINE_CONFIGURED.on(_keep_one_group_for_prefixes),),
    upstream=fixed_file("0.19.1", "v1/core/single_type_kv_cache_manager.py"),
)
