"""Old runners hand the draft the pages of the first KV-cache group, whichever it is in.

Sliding-window and full layers form several groups, which share their tensors. The draft then
writes over the target's keys, and the output itself is wrong.
"""

from eagle_patch.launch.facts import Launch
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.kv_cache.latent_target import GROUPS_BY_SHAPE
from eagle_patch.patches.upstream import UNREPORTED, fixed_file
from eagle_patch.patching.hooks import Hook
from eagle_patch.patching.probes import Contains, Defines, Probe
from eagle_patch.seams.config import ENGINE_CONFIGURED
from eagle_patch.seams.runners import V1_RUNNER
from eagle_patch.seams.views import VllmConfig

_PREPARE = f"{V1_RUNNER}._prepare_inputs"
_TAKES_A_GROUP = Contains(_PREPARE, "spec_decode_common_attn_metadata is None")


def _has_window(launch: Launch) -> bool:
    keys = "sliding_window", "interleaved_sliding_window"
    return any(model.config.get(key) for model in (launch.target, launch.draft) for key in keys)


def _keep_one_group(plan: Plan, config: VllmConfig) -> None:
    config.scheduler_config.disable_hybrid_kv_cache_manager = True


PATCH = Patch(
    name="one-cache-group",
    gives="right output from targets that mix sliding-window and full attention",
    hooks=(Hook(_PREPARE), ENGINE_CONFIGURED.on(_keep_one_group)),
    needed_by=_has_window,
    until="0.11.0",
    probe=Probe(problem=_TAKES_A_GROUP, fix=Contains(_PREPARE, "self.drafter.attn_layer_names")),
    fits=_TAKES_A_GROUP,
    upstream=fixed_file("0.11.0", "v1/worker/gpu_model_runner.py"),
)


def _keep_one_group_on_v1(plan: Plan, config: VllmConfig) -> None:
    if not getattr(config, "use_v2_model_runner", plan.launch.requests_v2_runner):
        _keep_one_group(plan, config)


MIXED_HEAD = Patch(
    name="mixed-window-head",
    gives="heads with both sliding-window and full layers, on the V1 runner",
    hooks=(ENGINE_CONFIGURED.on(_keep_one_group_on_v1),),
    needed_by=lambda launch: len(set(launch.draft.windows)) > 1,
    since="0.11.0",
    until="0.34.0",
    fits=Defines(V1_RUNNER) & GROUPS_BY_SHAPE,
    upstream=UNREPORTED,
)
