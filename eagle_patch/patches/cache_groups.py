"""Old runners hand the draft the pages of the first KV-cache group, whichever it is in.

Sliding-window and full layers form several groups, which share their tensors. The draft then
writes over the target's keys, and the output itself is wrong.
"""

from typing import Any

from eagle_patch.patches import manifest
from eagle_patch.patches.launch import Launch
from eagle_patch.patches.v1_proposer import RUNNER
from eagle_patch.patching.hooks import Hook, Wrap, mentions
from eagle_patch.patching.patch import Patch

_PREPARE = f"{RUNNER}._prepare_inputs"


def _has_window(launch: Launch) -> bool:
    keys = "sliding_window", "interleaved_sliding_window"
    return any(model.config.get(key) for model in (launch.target, launch.draft) for key in keys)


def _keep_one_group(wrapped: Any, vllm_config: Any, args: Any, kwargs: Any) -> Any:
    result = wrapped(*args, **kwargs)
    if (launch := manifest.launch_of(vllm_config)) and _has_window(launch):
        vllm_config.scheduler_config.disable_hybrid_kv_cache_manager = True
    return result


PATCH = Patch(
    name="one-cache-group",
    gives="right output from targets that mix sliding-window and full attention",
    hooks=(Hook(_PREPARE), Wrap("vllm.config:VllmConfig.__post_init__", _keep_one_group)),
    needed_by=_has_window,
    until="0.11.0",
    has_gap=lambda: (
        mentions(_PREPARE, "spec_decode_common_attn_metadata is None")
        and not mentions(_PREPARE, "attn_layer_names")
    ),
)
