"""Graphs for the V2 head's shorter drafts, where one graph holds all its passes after the first."""

from contextlib import nullcontext
from typing import Any

from eagle_patch.backends.lookup import drafter_of
from eagle_patch.core import Call, Defines, Gap, OnInstance, Variant, moved, swapped
from eagle_patch.launch import Plan
from eagle_patch.seams.drafting import SPECULATOR
from eagle_patch.seams.planned import Scope
from eagle_patch.seams.worker import V2_RUNNER_BUILT

_STEPS, _GRAPHS = "num_speculative_steps", "_eagle_patch_graphs"
#: A longer draft replays the longest. Few heads pay there, and each graph takes time and memory.
_LENGTHS = 2, 3, 4
#: Up to 0.20 it is always so, and from 0.28 if the attention backend allows.
_IN_ONE_GRAPH = "capture_model", "use_fused_multi_step_decode", "supports_decode_metadata_update"
_CAPTURE = OnInstance("vllm.v1.worker.gpu.cudagraph_utils:CudaGraphManager.capture")
_CAPTURE_ALL, _OLD_NAME = (OnInstance(f"{SPECULATOR}.{x}") for x in ("capture", "capture_model"))


def _manager_of(speculator: Any) -> Any:
    own = vars(speculator)
    return own.get("decode_cudagraph_manager") or own.get("cudagraph_manager")


def _capture_shorter_drafts(plan: Plan, runner: Any) -> None:
    launch, speculator = plan.launch, drafter_of(runner)
    if not (speculator and launch.method.has_drafter):
        return
    if launch.makes_every_pass or launch.drafting.vllms_tuning:
        return
    lengths = [x for x in _LENGTHS if x < launch.num_speculative_tokens]

    def capture_each(call: Call[Any]) -> object:
        result, (loop, *rest) = call.proceed(), call.args
        by_length = vars(call.instance)[_GRAPHS] = {length: dict[Any, Any]() for length in lengths}
        for length, graphs in by_length.items():

            def shorter_loop(*args: Any, steps: int = length, **kwargs: Any) -> object:
                return loop(*args, **kwargs | ({_STEPS: steps} if _STEPS in kwargs else {}))

            with swapped(call.instance, "graphs", graphs), swapped(speculator, _STEPS, length):
                call.function(shorter_loop, *rest, **call.kwargs)
        return result

    def capture(call: Call[Any]) -> object:
        manager = _manager_of(speculator)
        if not (manager and any(getattr(speculator, x, False) for x in _IN_ONE_GRAPH)):
            return call.proceed()
        with _CAPTURE.wrapped(manager, capture_each):
            return call.proceed()

    (_CAPTURE_ALL if hasattr(speculator, _CAPTURE_ALL.name) else _OLD_NAME).wrap(
        speculator, capture
    )


def graphs_for(drafter: Any, length: int) -> Scope:
    manager = _manager_of(drafter)
    graphs = getattr(manager, _GRAPHS, {}).get(max(length, _LENGTHS[0]))
    return swapped(manager, "graphs", graphs) if graphs else nullcontext()


VARIANT = Variant(
    Gap(">=0.17.0", Defines(SPECULATOR)),
    V2_RUNNER_BUILT.on(_capture_shorter_drafts),
    moved("0.21.0", Defines(_CAPTURE_ALL.where), _OLD_NAME, _CAPTURE_ALL),
    _CAPTURE,
)
