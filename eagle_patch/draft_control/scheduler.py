"""The scheduler orders each step's drafts, and later tests only as much as was drafted."""

from dataclasses import replace
from typing import Any

from eagle_patch.core import Call, OnInstance
from eagle_patch.draft_control import orders, results
from eagle_patch.draft_control.acceptance import Results
from eagle_patch.draft_control.length import LengthPolicy
from eagle_patch.draft_control.orders import Order
from eagle_patch.launch import Plan
from eagle_patch.seams.holds import is_being_tested
from eagle_patch.seams.listener import Listener
from eagle_patch.seams.reports import report_of
from eagle_patch.seams.runners import is_on_v2
from eagle_patch.seams.scheduling import SCHEDULER
from eagle_patch.seams.views import EngineCore, RunnerOutput, Scheduled, Scheduler

_CONTROL = "_eagle_patch_control"
TAKE_DRAFTS = OnInstance(f"{SCHEDULER}.update_draft_token_ids")


class DraftControl(Listener):
    def __init__(self, plan: Plan, scheduler: Scheduler, *, lag: int, sets_drafts: bool) -> None:
        """``sets_drafts``: the runner tests the scheduler's drafts, so no offers are needed."""
        from eagle_patch.draft_control.lookup import Lookup  # which imports NumPy

        launch, drafting = plan.launch, plan.launch.drafting
        self._scheduler, self._most_requests = scheduler, drafting.most_requests
        self._sets_drafts, longest = sets_drafts, launch.num_speculative_tokens
        # A request without a draft reads the wrong one of a recurrent layer's states.
        has_drafter = launch.method.has_drafter
        self._range = range(int(launch.is_recurrent), longest + 1) if has_drafter else range(1)
        self._policy = LengthPolicy(self._range)
        self._lookup = Lookup(scheduler.requests, longest, lag)
        #: By request, the head's length for its newest draft.
        self._lengths: dict[str, int] = {}
        #: The requests that have been reported as running without drafts.
        self._undrafted: set[str] = set()
        #: The head's length in the step that was scheduled last, and in the one that ended last.
        self._ordered = self._drafted = 0
        #: By request, where the next step is to test more than that.
        self._longer: dict[str, int] = {}
        fixed = longest if drafting.fixed_length is None else drafting.fixed_length
        self.draft_with(None if drafting.is_tuned else fixed, bool(drafting.uses_lookup))

    def draft_with(self, length: int | None, uses_lookup: bool) -> None:
        """None leaves the length to the policy."""
        self._fixed = None if length is None else min(max(length, self._range[0]), self._range[-1])
        self._uses_lookup = uses_lookup

    def before_schedule(self) -> None:
        """Only as much of each draft is tested as was drafted."""
        running, head = self._scheduler.running, (self._ordered, self._policy.tokens_per_step)
        self._longer = self._lookup.lengths(len(running), head, is_tuned=self._fixed is None)
        lengths = self._lengths | self._longer if self._longer else self._lengths
        for request in running:
            length = lengths.get(request.request_id, 0)
            if len(request.spec_token_ids) > length and not is_being_tested(request):
                # A new list, since requests may share one.
                request.spec_token_ids = request.spec_token_ids[:length]

    def after_schedule(self, scheduled: Scheduled) -> None:
        for name in scheduled.finished_req_ids:
            self._lengths.pop(name, None)
            self._undrafted.discard(name)
        self._lookup.forget(scheduled.finished_req_ids)
        if batch := scheduled.num_scheduled_tokens:
            order = self._order(scheduled)
            orders.attach(scheduled, order)
            self._ordered = order.length
            self._lengths.update(dict.fromkeys(batch, order.length))

    def before_update(self, scheduled: Scheduled, output: RunnerOutput) -> None:
        if not (order := orders.order_of(scheduled)):
            return
        if order.is_tuned:
            self._policy.observe(self.results_of_the_head(scheduled, output))
        if order.is_tuned and self._uses_lookup:
            requests = len(scheduled.num_scheduled_tokens)
            tokens = sum(map(len, output.sampled_token_ids)) / self._policy.tokens_per_step
            self._lookup.policy.observe(requests, order.looked_up, tokens / requests)
        if self._lookup.taken:
            self._report_lookups(scheduled, output)

    def after_update(self, scheduled: Scheduled, output: RunnerOutput) -> None:
        if not (order := orders.order_of(scheduled)):
            return
        lookup, batch, self._drafted = self._lookup, scheduled.num_scheduled_tokens, order.length
        if lookup.taken:
            lookup.taken.difference_update(batch)
        if self._uses_lookup:
            lookup.takes_any = self._fixed is None and not self._policy.best
            lookup.follow(batch, order.offers)
        if not self._uses_lookup or self._is_over_limit():
            lookup.rest()

    def take_drafts(self, call: Call[Any]) -> object:
        """Before vLLM does, since it holds each draft against its request's grammar."""
        [made] = call.args
        drafts = self._lookup.put_into(made.req_ids, made.draft_token_ids)
        return call.function(replace(made, draft_token_ids=drafts))

    def results_of_the_head(self, scheduled: Scheduled, output: RunnerOutput) -> Results:
        return results.of_the_head(scheduled, output, self._drafted, self._lookup.taken)

    def _is_over_limit(self) -> bool:
        most = self._most_requests
        return most is not None and len(self._scheduler.running) > most

    def _order(self, scheduled: Scheduled) -> Order:
        batch, drafts = scheduled.num_scheduled_tokens, scheduled.scheduled_spec_decode_tokens
        drafted, is_over_limit = sum(map(len, drafts.values())), self._is_over_limit()
        only_decodes = scheduled.total_num_scheduled_tokens - drafted == len(batch)
        only_decodes &= not scheduled.scheduled_new_reqs
        report = report_of(self._scheduler)
        if is_over_limit or self._fixed is not None:
            self._policy.skip()
            length = report.draft_length = self._range[0] if is_over_limit else self._fixed or 0
        else:
            is_typical = only_decodes and 4 * len(self._longer) <= len(batch)
            length = self._policy.choose(len(self._scheduler.running), is_typical=is_typical)
            report.draft_length, report.speed_up = self._policy.best, self._speed_up()
            if len(self._longer) == len(batch):
                length = min(length, 1)  # all are in the middle of a match
        if not report.draft_length and (is_over_limit or not self._uses_lookup):
            self._report_undrafted(scheduled, "batch-size" if is_over_limit else "draft-length")
        return Order(
            length,
            None if self._sets_drafts or is_over_limit else self._lookup.make_offers(),
            is_tuned=not is_over_limit and self._fixed is None,
            looked_up=max(drafted - self._ordered * len(drafts), 0) if only_decodes else None,
        )

    def _speed_up(self) -> float | None:
        heads = self._policy.speed_up
        return (heads or 1) * self._lookup.policy.speed_up if self._uses_lookup else heads

    def _report_undrafted(self, scheduled: Scheduled, reason: str) -> None:
        before = len(self._undrafted)
        self._undrafted.update(scheduled.num_scheduled_tokens)
        report_of(self._scheduler).count_undrafted(reason, len(self._undrafted) - before)

    def _report_lookups(self, scheduled: Scheduled, output: RunnerOutput) -> None:
        tested, accepted = results.of_lookup(scheduled, output, self._lookup.taken)
        report = report_of(self._scheduler)
        report.looked_up += tested
        report.looked_up_accepted += accepted


def knows_newest_tokens(config: Any) -> bool:
    """Whether each step has ended by the time that the scheduler is handed its drafts."""
    has_stages = config.parallel_config.pipeline_parallel_size > 1
    return not (config.scheduler_config.async_scheduling or has_stages)


def take_control(plan: Plan, scheduler: Any) -> Listener:
    config = scheduler.vllm_config
    sets_drafts = knows_newest_tokens(config) and hasattr(scheduler, TAKE_DRAFTS.name)
    sets_drafts &= not is_on_v2(plan, config)  # which keeps its drafts on the device
    lag = int(bool(config.scheduler_config.async_scheduling))
    control = DraftControl(plan, scheduler, lag=lag, sets_drafts=sets_drafts)
    if sets_drafts:
        TAKE_DRAFTS.wrap(scheduler, control.take_drafts)
    vars(scheduler)[_CONTROL] = control
    return control


def control_of(scheduler: Scheduler) -> DraftControl | None:
    return vars(scheduler).get(_CONTROL)


def draft_with(core: EngineCore, length: int | None, uses_lookup: bool) -> None:
    """Set the length and lookup. ``bench`` calls this as a method of the engine."""
    vars(core.scheduler)[_CONTROL].draft_with(length, uses_lookup)
