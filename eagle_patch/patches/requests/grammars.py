"""A grammar's masks are made by advancing it over the draft, and then rolling it back."""

from collections.abc import Mapping
from typing import Any

from eagle_patch.core import Contains, Defines, Gap, Harm, Variant
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.holds import ALWAYS, FindHold, Hold, Rule
from eagle_patch.seams.listener import Listener
from eagle_patch.seams.scheduling import HOLDING_DRAFTS, SCHEDULER_STARTED
from eagle_patch.seams.views import Request, Scheduled, Scheduler

_CORE = "vllm.v1.engine.core:EngineCore"
_PACKAGE = "vllm.v1.structured_output"
_GUIDANCE = f"{_PACKAGE}.backend_guidance:GuidanceGrammar"
_UNDRAFTED = "undrafted-grammars"


class UnseenDrafts(Listener):
    """The engine fetches drafts for the masks only if it waits for that request's last step.

    Otherwise the masks are made from placeholders, and allow anything after the first token.
    """

    def __init__(self, scheduler: Scheduler) -> None:
        self._requests = scheduler.requests
        self._structured: dict[str, Any] = {}
        self._before: Mapping[str, int] = {}

    def after_add(self, name: str) -> None:
        if (request := self._requests.get(name)) and request.use_structured_output:
            self._structured[name] = request

    def before_schedule(self) -> None:
        for name, request in self._structured.items():
            if name not in self._before or not request.num_output_placeholders:
                request.spec_token_ids = []

    def after_schedule(self, scheduled: Scheduled) -> None:
        self._before = scheduled.num_scheduled_tokens
        for name in self._structured.keys() & scheduled.finished_req_ids:
            if self._structured[name].is_finished():  # else a new request has taken the name
                del self._structured[name]


def _drop_unseen_drafts(plan: Plan, scheduler: Scheduler) -> Listener | None:
    return UnseenDrafts(scheduler) if scheduler.scheduler_config.async_scheduling else None


UNSEEN_DRAFTS = Patch(
    name="async-grammars",
    gives="structured output that keeps to its grammar after a step without that request",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap(
        ">=0.14.0,<0.35.0",
        Contains(_CORE, "self.scheduler.update_draft_token_ids_in_output")
        & ~Contains(_CORE, "(...).has_structured_output_spec_decode"),
    ),
    hooks=(SCHEDULER_STARTED.on(_drop_unseen_drafts),),
    upstream=fixed_file("0.35.0", "v1/engine/core.py"),
)


def _past_the_end(scheduler: Any, request: Request) -> Hold | None:
    """A token after the end token, in the same step, leaves the grammar unfinished."""
    return ALWAYS if request.use_structured_output and request.sampling_params.ignore_eos else None


def _on(backend: str) -> FindHold:
    """For one that stays finished after a draft that would have finished it."""

    def find_hold(scheduler: Any, request: Request) -> Hold | None:
        kept = scheduler.structured_output_manager.backend  # the first request's, for all
        is_hit = request.use_structured_output and type(kept).__name__ == f"{backend}Backend"
        return ALWAYS if is_hit else None

    return find_hold


_ON_GUIDANCE = _on("Guidance")


def _on_guidance_after_reasoning(scheduler: Any, request: Request) -> Hold | None:
    """The draft after the end of the reasoning is not checked, and a bad token breaks it."""
    reasons = scheduler.vllm_config.structured_outputs_config.reasoning_parser
    return _ON_GUIDANCE(scheduler, request) if reasons else None


def _held(gap: Gap, find_hold: FindHold) -> Variant:
    return Variant(gap, HOLDING_DRAFTS.on(Rule(_UNDRAFTED, find_hold)))


ROLLBACKS = Patch(
    name=_UNDRAFTED,
    gives="structured output whose backend cannot take a draft back, by running it without drafts",
    without_it=Harm.WRONG_ANSWERS,
    hooks=(
        _held(Gap("<0.34.0", Contains(_GUIDANCE, "(...).eos_token in tokens")), _past_the_end),
        _held(
            Gap("<0.31.0", Contains(f"{_PACKAGE}.backend_outlines", "self._prev_finished")),
            _on("Outlines"),
        ),
        _held(
            Gap("<0.11.1", Defines(_GUIDANCE), fix=Contains(_GUIDANCE, "rollback_lag")),
            _ON_GUIDANCE,
        ),
        _held(
            Gap(
                ">=0.25.0,<0.29.0",
                Contains(_PACKAGE, "post_reasoning_end_in_window")
                & ~Contains(_PACKAGE, "grammar.validate_tokens([token])"),
            ),
            _on_guidance_after_reasoning,
        ),
    ),
    upstream=fixed_file("0.31.0", "v1/structured_output/backend_outlines.py"),
)
PATCHES = UNSEEN_DRAFTS, ROLLBACKS
