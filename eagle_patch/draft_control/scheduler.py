"""The scheduler orders each step's drafts, and later tests only as much as was drafted."""

from eagle_patch.draft_control import orders, results
from eagle_patch.draft_control.acceptance import Results
from eagle_patch.draft_control.length import LengthPolicy
from eagle_patch.draft_control.lookup import Lookup
from eagle_patch.draft_control.orders import Order
from eagle_patch.launch import Plan
from eagle_patch.seams.holds import is_being_tested
from eagle_patch.seams.listener import Listener
from eagle_patch.seams.reports import report_of
from eagle_patch.seams.views import EngineCore, RunnerOutput, Scheduled, Scheduler

_CONTROL = "_eagle_patch_control"


class DraftControl(Listener):
    def __init__(self, plan: Plan, scheduler: Scheduler) -> None:
        launch, drafting = plan.launch, plan.launch.drafting
        self._scheduler, self._most_requests = scheduler, drafting.most_requests
        # A request without a draft reads the wrong one of a recurrent layer's states.
        self._range = range(int(launch.is_recurrent), launch.num_speculative_tokens + 1)
        self._policy = LengthPolicy(self._range)
        self._lookup = Lookup(scheduler.requests, self._range[-1])
        #: By request, the head's length for its newest draft.
        self._lengths: dict[str, int] = {}
        #: The requests that have been reported as running without drafts.
        self._undrafted: set[str] = set()
        #: The head's length in the step that ended last.
        self._drafted = 0
        self._looked_up: list[str] = []
        fixed = self._range[-1] if drafting.fixed_length is None else drafting.fixed_length
        self.draft_with(None if drafting.is_tuned else fixed, drafting.uses_lookup)

    def draft_with(self, length: int | None, uses_lookup: bool) -> None:
        """None leaves the length to the policy."""
        self._fixed = None if length is None else min(max(length, self._range[0]), self._range[-1])
        self._uses_lookup = uses_lookup

    def after_schedule(self, scheduled: Scheduled) -> None:
        for name in scheduled.finished_req_ids:
            self._lengths.pop(name, None)
            self._undrafted.discard(name)
            self._lookup.forget(name)
        if batch := scheduled.num_scheduled_tokens:
            order = self._order(scheduled)
            orders.attach(scheduled, order)
            self._lengths.update(dict.fromkeys(batch, order.length))

    def before_update(self, scheduled: Scheduled, output: RunnerOutput) -> None:
        if order := orders.order_of(scheduled):
            if order.is_tuned:
                self._policy.observe(self.results_of_the_head(scheduled, output))
            self._looked_up = self._report_lookups(scheduled, output) if self._lookup.taken else []

    def after_update(self, scheduled: Scheduled, output: RunnerOutput) -> None:
        if order := orders.order_of(scheduled):
            self._drafted = order.length
            self._lookup.taken.difference_update(self._looked_up)
            self._lookup.note_taken(order.offers)

    def results_of_the_head(self, scheduled: Scheduled, output: RunnerOutput) -> Results:
        return results.of_the_head(scheduled, output, self._drafted, self._lookup.taken)

    def before_schedule(self) -> None:
        """Only as much of each draft is tested as was drafted."""
        lengths = self._lengths
        if longer := {x: n for x, n in self._lookup.likely_lengths() if n > lengths[x]}:
            lengths = lengths | longer
        for request in self._scheduler.running:
            length = lengths.get(request.request_id, 0)
            if len(request.spec_token_ids) > length and not is_being_tested(request):
                # A new list, since requests may share one.
                request.spec_token_ids = request.spec_token_ids[:length]

    def _order(self, scheduled: Scheduled) -> Order:
        batch, load = scheduled.num_scheduled_tokens, len(self._scheduler.running)
        is_over_limit = self._most_requests is not None and load > self._most_requests
        offers = self._lookup.make_offers(batch, is_on=self._uses_lookup and not is_over_limit)
        report = report_of(self._scheduler)
        if is_over_limit or self._fixed is not None:
            self._policy.skip()
            length = report.draft_length = self._range[0] if is_over_limit else self._fixed or 0
        else:
            is_typical = _only_decodes(scheduled) and 2 * len(offers) <= len(batch)
            length = self._policy.choose(load, is_typical=is_typical)
            report.draft_length, report.speed_up = self._policy.best, self._policy.speed_up
            if len(offers) == len(batch) and batch.keys() <= self._lookup.taken:
                length = min(length, 1)  # all are in the middle of a match
        if not report.draft_length and (is_over_limit or not self._uses_lookup):
            self._report_undrafted(scheduled, "batch-size" if is_over_limit else "draft-length")
        return Order(length, offers, is_tuned=not is_over_limit and self._fixed is None)

    def _report_undrafted(self, scheduled: Scheduled, reason: str) -> None:
        before = len(self._undrafted)
        self._undrafted.update(scheduled.num_scheduled_tokens)
        report_of(self._scheduler).count_undrafted(reason, len(self._undrafted) - before)

    def _report_lookups(self, scheduled: Scheduled, output: RunnerOutput) -> list[str]:
        """Returns the requests whose draft in this step was looked up."""
        report, names = report_of(self._scheduler), []
        for name, tokens in zip(output.req_ids, output.sampled_token_ids, strict=False):
            if name in self._lookup.taken:
                names.append(name)
                request = self._scheduler.requests.get(name)
                if request and not request.is_finished() and len(tokens):
                    report.looked_up += len(scheduled.scheduled_spec_decode_tokens.get(name, ()))
                    report.looked_up_accepted += len(tokens) - 1
        return names


def _only_decodes(scheduled: Scheduled) -> bool:
    drafted = sum(map(len, scheduled.scheduled_spec_decode_tokens.values()))
    others = scheduled.total_num_scheduled_tokens - drafted
    return others == len(scheduled.num_scheduled_tokens) and not scheduled.scheduled_new_reqs


def take_control(plan: Plan, scheduler: Scheduler) -> Listener:
    control = vars(scheduler)[_CONTROL] = DraftControl(plan, scheduler)
    return control


def control_of(scheduler: Scheduler) -> DraftControl | None:
    return vars(scheduler).get(_CONTROL)


def draft_with(core: EngineCore, length: int | None, uses_lookup: bool) -> None:
    """Set the length and lookup. ``bench`` calls this as a method of the engine."""
    vars(core.scheduler)[_CONTROL].draft_with(length, uses_lookup)
