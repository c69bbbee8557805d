"""Pipeline stages must order and pad a batch alike, but each decides by its own attention backends.

Only the last stage has the head's, which may ask for another order or support fewer graph modes
than the target's. So the other stages follow the last.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from eagle_patch.core import Call, Contains, Defines, Gap, Harm, OnInstance, Shape, Variant
from eagle_patch.launch import Patch, Plan
from eagle_patch.launch.facts import has_stages
from eagle_patch.patches.pipeline.common import (
    V1_SAMPLES_APART,
    V1_TAKES_STAGES,
    V2_RELAYS,
    V2_RELAYS_FROM,
)
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.planned import Scope, around
from eagle_patch.seams.runners import V1_CHOOSING_GRAPHS, V1_RUNNER, V2_RUNNER, V2_SETTING_UP_CACHE
from eagle_patch.seams.views import CompilationConfig, Runner
from eagle_patch.seams.worker import WORKER, WORKER_STARTED

_V2_CHOOSE = OnInstance("vllm.config:CompilationConfig.resolve_cudagraph_mode_and_sizes")
_WARM_UP = OnInstance(f"{WORKER}.compile_or_warm_up_model")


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

    return _V2_CHOOSE.wrapped(call.instance.compilation_config, choose)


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
    """The head's side cache changes the order after vLLM has chosen it."""

    def warm_up(call: Call[Any]) -> object:
        _order_as_the_last_stage(worker.model_runner)
        return call.proceed()

    _WARM_UP.wrap(worker, warm_up)


_CHOOSE_ORDER = f"{V1_RUNNER}.calculate_reorder_batch_threshold"

ORDER = Patch(
    name="pipeline-batch-order",
    gives="one order of requests in a batch for all pipeline stages, on the V1 runner",
    without_it=Harm.WRONG_ANSWERS,
    needed_by=has_stages,
    gap=V1_TAKES_STAGES,
    hooks=(
        Variant(
            Gap(">=0.10.1,<0.11.1", Shape(Defines(_CHOOSE_ORDER) & ~V1_SAMPLES_APART)),
            WORKER_STARTED.on(_order_before_warming_up),
            _WARM_UP,
        ),
        Variant(Gap(">=0.11.1", V1_SAMPLES_APART), around(_CHOOSE_ORDER, _order_once_chosen)),
    ),
    is_feature=True,
    upstream="vLLM's V1 runner never got pipeline stages with EAGLE.",
)

_ON_V1 = Gap(f">=0.11.1,<{V2_RELAYS_FROM}", V1_SAMPLES_APART & ~V2_RELAYS)
# Whether a stage copies the padded rows that it receives, or only the real ones.
_ON_V2 = Gap(
    f">={V2_RELAYS_FROM},<0.35.0",
    Shape(V2_RELAYS) & Contains(V2_RUNNER, "v[:n].copy_"),
    fix=Contains(V2_RUNNER, "v[:num_tokens].copy_")
    | Defines("vllm.v1.worker.gpu.pp_utils:PPHandler.copy_received"),
)

GRAPHS = Patch(
    name="pipeline-graphs",
    gives="one CUDA graph mode for all pipeline stages",
    without_it=Harm.CRASH,
    needed_by=has_stages,
    hooks=(
        Variant(_ON_V1, V1_CHOOSING_GRAPHS.planned.on(_agree_on_v1)),
        Variant(_ON_V2, V2_SETTING_UP_CACHE.planned.on(_agree_on_v2), _V2_CHOOSE),
    ),
    upstream=fixed_file("0.35.0", "v1/worker/gpu/model_runner.py"),
)
