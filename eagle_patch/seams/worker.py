"""A worker has made its model runner, whoever's classes the two are. No weights are loaded yet."""

from collections.abc import Callable
from typing import Any

from eagle_patch.launch.plan import Plan
from eagle_patch.patching.call import Call
from eagle_patch.patching.hooks import Wrap
from eagle_patch.patching.probes import Defines
from eagle_patch.patching.seam import Event, Seam
from eagle_patch.seams.planned import in_instance
from eagle_patch.seams.views import Runner


class WorkerStart:
    """Every executor starts its workers through one class, which has moved between modules."""

    def __init__(self, module: str) -> None:
        method = f"{module}:WorkerWrapperBase.init_device"
        seam = Seam(Wrap(method, self._start))
        self.is_there = Defines(method)
        #: Its steps get the worker, and may apply further patches.
        self.checking: Event[Callable[[Plan, Any], None]] = Event(seam)
        self.started: Event[Callable[[Plan, Any], None]] = Event(seam)
        #: Only for the V1 runner. A step changes the instance, and so reaches a vendor's subclass.
        self.v1_runner: Event[Callable[[Plan, Runner], None]] = Event(seam)

    def _start(self, call: Call[Any]) -> object:
        result = call.proceed()
        if plan := in_instance(call):
            worker = call.instance.worker
            for check in self.checking.steps(plan.patches):
                check(plan, worker)
            for on_start in self.started.steps(plan.patches):
                on_start(plan, worker)
            runner = getattr(worker, "model_runner", None)
            if runner and hasattr(runner, "input_batch") and not hasattr(runner, "speculator"):
                for step in self.v1_runner.steps(plan.patches):
                    step(plan, runner)
        return result


WORKER_UP_TO_0_11 = WorkerStart("vllm.worker.worker_base")
WORKER = WorkerStart("vllm.v1.worker.worker_base")
