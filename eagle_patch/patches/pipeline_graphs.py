"""Pipeline stages must pad a batch to the same graph size, but each picks its own graph mode.

Only the last stage has the draft, whose attention backend may support fewer modes than the
target's. So that stage picks first, and the others start from its choice.
"""

from collections.abc import Callable
from typing import Any

import wrapt

from eagle_patch.patches import manifest
from eagle_patch.patches.launch import has_stages
from eagle_patch.patches.pipeline import V2_RELAYS_FROM, v2_relays
from eagle_patch.patches.v1_proposer import RUNNER
from eagle_patch.patching.hooks import Hook, Wrap, resolve
from eagle_patch.patching.install import Install
from eagle_patch.patching.patch import Patch

_V1_PICK = "_check_and_update_cudagraph_mode"
_V2_PICK = "resolve_cudagraph_mode_and_sizes"


def _last_stage_first(compilation_config: Any, pick: Callable[[], Any]) -> Any:
    from vllm.distributed import get_pp_group

    stages = get_pp_group()
    if stages.is_last_rank:
        result = pick()
        stages.broadcast_object(compilation_config.cudagraph_mode, src=stages.world_size - 1)
        return result
    compilation_config.cudagraph_mode = stages.broadcast_object(src=stages.world_size - 1)
    return pick()


def _is_staged(runner: Any) -> bool:
    launch = manifest.launch_of(runner.vllm_config)
    return launch is not None and has_stages(launch)


def _pick_on_v1(wrapped: Any, runner: Any, args: Any, kwargs: Any) -> Any:
    if not _is_staged(runner):
        return wrapped(*args, **kwargs)
    return _last_stage_first(runner.compilation_config, lambda: wrapped(*args, **kwargs))


def _initialize_kv_cache(wrapped: Any, runner: Any, args: Any, kwargs: Any) -> Any:
    if not _is_staged(runner):
        return wrapped(*args, **kwargs)
    config = runner.compilation_config

    def pick_on_v2(pick: Any, instance: Any, args: Any, kwargs: Any) -> Any:
        return _last_stage_first(config, lambda: pick(*args, **kwargs))

    with wrapt.scoped_function_wrapper(config, _V2_PICK, pick_on_v2):
        return wrapped(*args, **kwargs)


V1 = Patch(
    name="pipeline-graphs-v1",
    gives="one CUDA graph mode for all pipeline stages, on the V1 runner",
    hooks=(Wrap(f"{RUNNER}.{_V1_PICK}", _pick_on_v1),),
    needed_by=has_stages,
    since="0.11.1",
    until=V2_RELAYS_FROM,
    has_gap=lambda: not v2_relays(),
    fits=lambda: hasattr(resolve(RUNNER), _V1_PICK),
)
V2 = Patch(
    name="pipeline-graphs-v2",
    gives="the same on the V2 runner",
    hooks=(
        Hook(f"vllm.config:CompilationConfig.{_V2_PICK}"),
        Wrap(
            "vllm.v1.worker.gpu.model_runner:GPUModelRunner.initialize_kv_cache",
            _initialize_kv_cache,
        ),
    ),
    needed_by=has_stages,
    since=V2_RELAYS_FROM,
    until="0.35.0",
    has_gap=lambda: "v[:n].copy_" in Install.find().source("vllm.v1.worker.gpu.model_runner"),
    fits=v2_relays,
)
