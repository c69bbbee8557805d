"""Some requests run without drafts, while their neighbours keep theirs."""

import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple

from eagle_patch.seams.listener import Listener
from eagle_patch.seams.reports import report_of
from eagle_patch.seams.views import Request, Scheduled, Scheduler


class Hold(NamedTuple):
    """No drafts, from one length of the request up to another."""

    start: int = 0
    stop: int = sys.maxsize
    #: Where the sampler goes wrong for this request if any other in its batch has a draft.
    on_whole_batch: bool = False


ALWAYS, WHOLE_BATCH = Hold(), Hold(on_whole_batch=True)
#: It is asked once, as a request arrives.
FindHold = Callable[[Scheduler, Request], Hold | None]


class Rule(NamedTuple):
    #: The metrics' label for the requests that it holds.
    reason: str
    find_hold: FindHold


class Holds(Listener):
    """A step costs nothing for the requests that no rule holds."""

    def __init__(self, scheduler: Scheduler, rules: Sequence[Rule]) -> None:
        self._scheduler, self._rules = scheduler, rules
        #: By name, sorted by what a step has to do for them.
        self._always: dict[str, Request] = {}
        self._for_a_while: dict[str, tuple[Request, set[Hold]]] = {}
        self._on_whole_batch: set[str] = set()

    def after_add(self, name: str) -> None:
        self._forget(name)
        if (request := self._scheduler.requests.get(name)) and request.sampling_params:
            holds = set()
            for reason, find_hold in self._rules:
                if hold := find_hold(self._scheduler, request):
                    holds.add(hold)
                    report_of(self._scheduler).count_undrafted(reason)
            if WHOLE_BATCH in holds:
                self._on_whole_batch.add(name)
            elif ALWAYS in holds:
                self._always[name] = request
            elif holds:
                self._for_a_while[name] = request, holds

    def before_schedule(self) -> None:
        for request in self._always.values():
            request.spec_token_ids = []
        for request in self._scheduler.running if self._on_whole_batch else ():
            _take_draft(request)
        for request, holds in self._for_a_while.values():
            length = request.num_tokens
            for start, stop, _ in holds:
                if start <= length < stop:
                    _take_draft(request)

    def after_schedule(self, scheduled: Scheduled) -> None:
        for name in scheduled.finished_req_ids:
            if name not in self._scheduler.requests:  # else a new request has taken the name
                self._forget(name)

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
