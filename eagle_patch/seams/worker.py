"""A worker has made its model runner, whoever's classes the two are. No weights are loaded yet."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypeVar

from eagle_patch.core import Call, Defines, Event, OnInstance, Part, Seam, Wrap, moved
from eagle_patch.core.seam import Subscription
from eagle_patch.launch import Plan
from eagle_patch.seams.planned import Scope, in_instance
from eagle_patch.seams.runners import V1_RUNNER, V2_RUNNER, kind_of
from eagle_patch.seams.views import Runner

WORKER = "vllm.v1.worker.gpu_worker:Worker"
#: Every executor starts its workers through this class.
_OLD, _NEW = (f"vllm.{x}.worker_base:WorkerWrapperBase" for x in ("worker", "v1.worker"))
_Step = TypeVar("_Step")


def _start(call: Call[Any]) -> object:
    if not (plan := in_instance(call)):
        return call.proceed()
    worker = call.instance.worker
    with ExitStack() as scopes:
        for enclosing in STARTING_WORKER.steps(plan.patches):
            scopes.enter_context(enclosing(plan, worker))
        result = call.proceed()
    for step in (*CHECKING_WORKER.steps(plan.patches), *WORKER_STARTED.steps(plan.patches)):
        step(plan, worker)
    runner: Any = getattr(worker, "model_runner", None)
    if built := {"v1": V1_RUNNER_BUILT, "v2": V2_RUNNER_BUILT}.get(kind_of(runner)):
        for step in built.steps(plan.patches):
            step(plan, runner)
    return result


_OLD_START, _START = (Seam(Wrap(f"{cls}.init_device", _start)) for cls in (_OLD, _NEW))


class _Start(Event[_Step]):
    def _subscribe(self, step: _Step) -> Part:
        places = (Subscription.to(self, seam, step) for seam in (_OLD_START, _START))
        return moved("0.11.1", Defines(_NEW), *places)


#: Encloses its meeting the other workers, and making the runner.
STARTING_WORKER: Event[Callable[[Plan, Any], Scope]] = _Start(_START)
CHECKING_WORKER: Event[Callable[[Plan, Any], None]] = _Start(_START)
WORKER_STARTED: Event[Callable[[Plan, Any], None]] = _Start(_START)
#: A step of these two changes the instance, and so reaches a vendor's subclass.
V1_RUNNER_BUILT: Event[Callable[[Plan, Runner], None]] = _Start(
    _START, OnInstance(f"{V1_RUNNER}.__init__")
)
V2_RUNNER_BUILT: Event[Callable[[Plan, Any], None]] = _Start(
    _START, OnInstance(f"{V2_RUNNER}.__init__")
)
