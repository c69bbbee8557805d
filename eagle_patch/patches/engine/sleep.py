"""A level-2 sleep drops all weights. Whoever wakes the engine brings back only the target's."""

from itertools import chain
from typing import Any

from eagle_patch.backends.lookup import drafter_of
from eagle_patch.core import Call, Contains, Defines, Gap, Harm, OnInstance
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.upstream import issue
from eagle_patch.seams.views import Module, Tensor
from eagle_patch.seams.worker import WORKER, WORKER_STARTED

_SLEEP, _WAKE_UP = OnInstance(f"{WORKER}.sleep"), OnInstance(f"{WORKER}.wake_up")


def _tensors(model: Module) -> dict[int, Tensor]:
    return {x.data_ptr(): x.data for x in chain(model.parameters(), model.buffers())}


def _keep_the_head_on_the_host(plan: Plan, worker: Any) -> None:
    saved: list[tuple[Tensor, Tensor]] = []

    def sleep(call: Call[Any]) -> object:
        runner = worker.model_runner
        if call["level"] == 2 and (head := getattr(drafter_of(runner), "model", None)) is not None:
            shared = _tensors(runner.model)
            own = (x for address, x in _tensors(head).items() if address not in shared)
            saved[:] = [(x, x.to("cpu", copy=True)) for x in own]
        return call.proceed()

    def wake_up(call: Call[Any]) -> object:
        result, tags = call.proceed(), call["tags"]
        while saved and (tags is None or "weights" in tags):
            tensor, values = saved.pop()
            tensor.copy_(values)
        return result

    if hasattr(worker, _SLEEP.name):
        _SLEEP.wrap(worker, sleep)
        _WAKE_UP.wrap(worker, wake_up)


PATCH = Patch(
    name="head-sleep",
    gives="a head that still has its weights after a level-2 sleep",
    without_it=Harm.FEWER_DRAFTS,
    gap=Gap(
        "<0.34.0",
        Defines(_SLEEP.where),
        fix=Contains(_SLEEP.where, "self._discardable_parameters"),
    ),
    hooks=(WORKER_STARTED.on(_keep_the_head_on_the_host), _SLEEP, _WAKE_UP),
    upstream=issue(52479),
)
