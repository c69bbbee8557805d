"""Pipeline stages must order and pad a batch alike, but each decides by its own attention backends.

Only the last stage has the draft's, which may ask for another order or support fewer graph modes
than the target's. So the other stages follow the last.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from eagle_patch.launch.facts import has_stages
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.pipeline.common import (
    V1_SAMPLES_APART,
    V1_TAKES_STAGES,
    V2_RELAYS,
    V2_RELAYS_FROM,
)
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.patching.call import Call
from eagle_patch.patching.hooks import Hook
from eagle_patch.patching.probes import Contains, Defines, Probe
from eagle_patch.patching.wrapping import intercept, intercepted
from eagle_patch.seams.planned import Scope, around
from eagle_patch.seams.runners import V1_CHOOSING_GRAPHS, V1_RUNNER, V2_RUNNER, V2_SETTING_UP_CACHE
from eagle_patch.seams.views import CompilationConfig, Runner
from eagle_patch.seams.worker import WORKER_UP_TO_0_11

_V2_CHOOSE = "resolve_cudagraph_mode_and_sizes"


@contextmanager
def _last_stage_first(config: CompilationConfig) -> Iterator[None]:
    from vllm.distributed import get_pp_group

    stages = get_pp_group()
    last = stages.world_size - 1
    if not stages.is_last_rank:
        config.cudagraph_mode = stages.broadcast_object(src=last)
    yield
    if stages.is_last_rank:
        stages.broadcast_object(config.cudagraph_mode, src=last)


def _agree_on_v1(plan: Plan, call: Call[Runner]) -> Scope:
    return _last_stage_first(call.instance.compilation_config)


def _agree_on_v2(plan: Plan, call: Call[Runner]) -> Scope:
    def choose(choice: Call[CompilationConfig]) -> object:
        with _last_stage_first(choice.instance):
            return choice.proceed()

    return intercepted(call.instance.compilation_config, _V2_CHOOSE, choose)


def _order_as_the_last_stage(runner: Runner) -> None:
    """Otherwise a stage takes one request's rows for another's, and the output itself is wrong."""
    from vllm.distributed import get_pp_group

    stages = get_pp_group()
    runner.reorder_batch_threshold = stages.broadcast_object(
        runner.reorder_batch_threshold, src=stages.world_size - 1
    )


def _order_once_chosen(plan: Plan, call: Call[Runner]) -> None:
    call.proceed()
    _order_as_the_last_stage(call.instance)


def _order_before_warming_up(plan: Plan, worker: Any) -> None:
    """The draft's side cache changes the order after vLLM has chosen it."""

    def warm_up(call: Call[Any]) -> object:
        _order_as_the_last_stage(worker.model_runner)
        return call.proceed()

    intercept(worker, "compile_or_warm_up_model", warm_up)


_NEVER_ON_V1 = "vLLM's V1 runner never got pipeline stages with EAGLE."
_CHOOSE_ORDER = f"{V1_RUNNER}.calculate_reorder_batch_threshold"

BATCH_ORDER = Patch(
    name="pipeline-batch-order",
    gives="one order of requests in a batch for all pipeline stages, on the V1 runner",
    hooks=(around(_CHOOSE_ORDER, _order_once_chosen),),
    needed_by=has_stages,
    guards_output=True,
    since="0.11.1",
    until=V2_RELAYS_FROM,
    fits=V1_TAKES_STAGES & V1_SAMPLES_APART,
    upstream=_NEVER_ON_V1,
)
EARLY_BATCH_ORDER = replace(
    BATCH_ORDER,
    name="pipeline-batch-order-0.10",
    hooks=(WORKER_UP_TO_0_11.started.on(_order_before_warming_up),),
    since="0.10.1",
    until="0.11.1",
    fits=V1_TAKES_STAGES & Defines(_CHOOSE_ORDER) & ~V1_SAMPLES_APART,
)
GRAPHS_V1 = Patch(
    name="pipeline-graphs-v1",
    gives="one CUDA graph mode for all pipeline stages, on the V1 runner",
    hooks=(V1_CHOOSING_GRAPHS.planned.on(_agree_on_v1),),
    needed_by=has_stages,
    since="0.11.1",
    until=V2_RELAYS_FROM,
    fits=V1_TAKES_STAGES & V1_SAMPLES_APART,
    upstream=_NEVER_ON_V1,
)
GRAPHS_V2 = Patch(
    name="pipeline-graphs-v2",
    gives="one CUDA graph mode for all pipeline stages, on the V2 runner",
    hooks=(
        Hook(f"vllm.config:CompilationConfig.{_V2_CHOOSE}"),
        V2_SETTING_UP_CACHE.planned.on(_agree_on_v2),
    ),
    needed_by=has_stages,
    since=V2_RELAYS_FROM,
    until="0.35.0",
    # Whether a stage copies the padded rows that it receives, or only the real ones.
    probe=Probe(
        problem=Contains(V2_RUNNER, "v[:n].copy_"),
        fix=Contains(V2_RUNNER, "v[:num_tokens].copy_")
        | Defines("vllm.v1.worker.gpu.pp_utils:PPHandler.copy_received"),
    ),
    fits=V2_RELAYS,
    upstream=fixed_file("0.35.0", "v1/worker/gpu/model_runner.py"),
)
