"""A scheduler's calls are wrapped once, on the instance, since vendors' classes override them."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack

from eagle_patch.core import Call, Event, OnInstance, Seam, Wrap
from eagle_patch.launch import Plan
from eagle_patch.seams.holds import Holds, Rule
from eagle_patch.seams.listener import Listener
from eagle_patch.seams.planned import Scope, in_argument
from eagle_patch.seams.views import Scheduler, VllmConfig

SCHEDULER = "vllm.v1.core.sched.scheduler:Scheduler"
_CALLS = _ADD, _SCHEDULE, _UPDATE = (
    OnInstance(f"{SCHEDULER}.add_request", parameters=("request",)),
    OnInstance(f"{SCHEDULER}.schedule"),
    OnInstance(f"{SCHEDULER}.update_from_output"),
)


def listen(scheduler: Scheduler, listeners: Sequence[Listener]) -> None:
    def add_request(call: Call[Scheduler]) -> object:
        result = call.proceed()
        for listener in listeners:
            listener.after_add((call.args[0] if call.args else call["request"]).request_id)
        return result

    def schedule(call: Call[Scheduler]) -> object:
        for listener in listeners:
            listener.before_schedule()
        scheduled = call.proceed()
        for listener in listeners:
            listener.after_schedule(scheduled)
        return scheduled

    def update_from_output(call: Call[Scheduler]) -> object:
        for listener in listeners:
            listener.before_update(*call.args)
        updated = call.proceed()
        for listener in listeners:
            listener.after_update(*call.args)
        return updated

    _ADD.wrap(scheduler, add_request)
    _SCHEDULE.wrap(scheduler, schedule)
    _UPDATE.wrap(scheduler, update_from_output)


def runs_on_v2(scheduler: Scheduler) -> bool:
    return bool(getattr(scheduler, "use_v2_model_runner", False))


def _start_scheduler(call: Call[Scheduler]) -> None:
    with ExitStack() as scopes:
        if plan := in_argument(call):
            for enclosing in BUILDING_SCHEDULER.steps(plan.patches):
                scopes.enter_context(enclosing(plan, call["vllm_config"]))
        call.proceed()
    if plan:
        scheduler, rules = call.instance, HOLDING_DRAFTS.steps(plan.patches)
        listeners = [step(plan, scheduler) for step in SCHEDULER_STARTED.steps(plan.patches)]
        listeners.append(Holds(scheduler, rules) if rules else None)
        if any(listeners):
            listen(scheduler, list(filter(None, listeners)))


_START = Seam(Wrap(f"{SCHEDULER}.__init__", _start_scheduler, parameters=("vllm_config",)))
BUILDING_SCHEDULER: Event[Callable[[Plan, VllmConfig], Scope]] = Event(_START)
HOLDING_DRAFTS: Event[Rule] = Event(_START, *_CALLS)
SCHEDULER_STARTED: Event[Callable[[Plan, Scheduler], Listener | None]] = Event(_START, *_CALLS)
