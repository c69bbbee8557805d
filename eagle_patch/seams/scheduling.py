"""The scheduler decides which requests run without drafts, while their neighbours keep theirs."""

import sys
from collections.abc import Callable, Mapping
from typing import NamedTuple

from eagle_patch.launch.plan import Plan
from eagle_patch.patching.call import Call
from eagle_patch.patching.hooks import Wrap
from eagle_patch.patching.seam import Event, Seam
from eagle_patch.patching.wrapping import intercept
from eagle_patch.seams.planned import in_instance
from eagle_patch.seams.reports import report_of
from eagle_patch.seams.views import Request, Scheduler

SCHEDULER = "vllm.v1.core.sched.scheduler:Scheduler"


class Hold(NamedTuple):
    """No drafts, from one length of the request up to another."""

    start: int = 0
    stop: int = sys.maxsize
    #: Where the sampler goes wrong for this request if any other in its batch has a draft.
    on_whole_batch: bool = False


ALWAYS, WHOLE_BATCH = Hold(), Hold(on_whole_batch=True)
#: It is asked once, as a request arrives.
Rule = Callable[[Scheduler, Request], Hold | None]


class Holds:
    """A step costs nothing for the requests that no rule holds."""

    def __init__(self, rules: Mapping[str, Rule]) -> None:
        #: By the name of their patch.
        self._rules = rules
        #: By name, sorted by what a step has to do for them.
        self._always: dict[str, Request] = {}
        self._for_a_while: dict[str, tuple[Request, set[Hold]]] = {}
        self._on_whole_batch: set[str] = set()

    def add_request(self, call: Call[Scheduler]) -> object:
        result, scheduler = call.proceed(), call.instance
        name = (call.args[0] if call.args else call["request"]).request_id
        self._forget(name)
        if (request := scheduler.requests.get(name)) and request.sampling_params:
            holds = set()
            for patch, rule in self._rules.items():
                if hold := rule(scheduler, request):
                    holds.add(hold)
                    report_of(scheduler).count_undrafted(patch)
            if WHOLE_BATCH in holds:
                self._on_whole_batch.add(name)
            elif ALWAYS in holds:
                self._always[name] = request
            elif holds:
                self._for_a_while[name] = request, holds
        return result

    def schedule(self, call: Call[Scheduler]) -> object:
        scheduler = call.instance
        for request in self._always.values():
            request.spec_token_ids = []
        for request in scheduler.running if self._on_whole_batch else ():
            _take_draft(request)
        for request, holds in self._for_a_while.values():
            length = request.num_tokens
            for start, stop, _ in holds:
                if start <= length < stop:
                    _take_draft(request)
        scheduled = call.proceed()
        for name in scheduled.finished_req_ids:
            if name not in scheduler.requests:  # else a new request has taken the name
                self._forget(name)
        return scheduled

    def _forget(self, name: str) -> None:
        self._always.pop(name, None)
        self._for_a_while.pop(name, None)
        self._on_whole_batch.discard(name)


def is_being_tested(request: Request) -> bool:
    """With pipeline stages, a request goes on holding its draft while that is in flight."""
    placeholders = getattr(request, "num_output_placeholders", 0)
    return request.num_computed_tokens >= request.num_tokens + placeholders


def _take_draft(request: Request) -> None:
    if request.spec_token_ids and not is_being_tested(request):
        request.spec_token_ids = []


def is_on_v2(scheduler: Scheduler) -> bool:
    return bool(getattr(scheduler, "use_v2_model_runner", False))


def _start_scheduler(call: Call[Scheduler]) -> None:
    call.proceed()
    if not (plan := in_instance(call)):
        return
    if rules := HOLDING_DRAFTS.steps_by_patch(plan.patches):
        holds = Holds(rules)
        intercept(call.instance, "add_request", holds.add_request)
        intercept(call.instance, "schedule", holds.schedule)
    for step in SCHEDULER_STARTED.steps(plan.patches):
        step(plan, call.instance)


# All of it acts on the instance, since vendors' schedulers override the methods.
_START = Seam(Wrap(f"{SCHEDULER}.__init__", _start_scheduler))

HOLDING_DRAFTS: Event[Rule] = Event(_START)
SCHEDULER_STARTED: Event[Callable[[Plan, Scheduler], None]] = Event(_START)
