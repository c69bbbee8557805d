"""Our metrics, among vLLM's own.

The engine's process serves none. So its report travels with the statistics that it already sends,
as one more field of a subclass, and the front end records it.
"""

import dataclasses
import functools
from typing import Any

import eagle_patch
from eagle_patch.core import Call, Harm, OnInstance
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.upstream import OUR_OWN
from eagle_patch.seams.planned import after_building
from eagle_patch.seams.reports import Report, take_report
from eagle_patch.seams.scheduling import SCHEDULER, SCHEDULER_STARTED
from eagle_patch.seams.views import Scheduler

_LOGGER = "vllm.v1.metrics.loggers:PrometheusStatLogger"
_MAKE_STATS, _RECORD = OnInstance(f"{SCHEDULER}.make_stats"), OnInstance(f"{_LOGGER}.record")
_FIELD = "eagle_patch"


@functools.cache
def _stats_class() -> type:
    from vllm.v1.metrics.stats import SchedulerStats

    field = _FIELD, Report | None, None
    return dataclasses.make_dataclass("SchedulerStats", [field], bases=(SchedulerStats,))


def _send_reports(plan: Plan, scheduler: Scheduler) -> None:
    def make_stats(call: Call[Scheduler]) -> object:
        stats = call.proceed()
        if stats is None or not (report := take_report(scheduler)):
            return stats
        given = {name: getattr(stats, name) for name in stats.__dataclass_fields__}
        return _stats_class()(**given, **{_FIELD: report})

    _MAKE_STATS.wrap(scheduler, make_stats)


def _decode_reports(plan: Plan, client: Any) -> None:
    import msgspec
    from vllm.v1.engine import EngineCoreOutputs

    field = "scheduler_stats", _stats_class() | None, None
    outputs = msgspec.defstruct("EngineCoreOutputs", [field], bases=(EngineCoreOutputs,))
    client.decoder = type(client.decoder)(outputs)


class _Metrics:
    """The metrics are made with the logger's own classes, which differ under Ray."""

    def __init__(self, plan: Plan, logger: Any, model: str) -> None:
        def gauge(name: str, text: str, *labels: str) -> Any:
            return metric(logger._gauge_cls, name, text, *labels, multiprocess_mode="mostrecent")

        def counter(name: str, text: str, label: str) -> Any:
            return metric(logger._counter_cls, name, text, label)

        def metric(cls: Any, name: str, text: str, *labels: str, **more: str) -> Any:
            names = ["model_name", "engine", *labels]
            made = cls(
                name=f"vllm:eagle_patch_{name}", documentation=text, labelnames=names, **more
            )
            # Not kept: under Ray, older releases have one object for all series, and relabel it.
            return lambda engine, *values: made.labels(model, str(engine), *values)

        self._info = gauge(
            "info",
            "Always 1. The labels say what is in effect.",
            "version",
            "patches",
            "aux_layers",
        )
        self._length = gauge("draft_length", "Tokens that the head drafts in a step.")
        self._speed_up = gauge(
            "estimated_speedup", "Speed with the current drafts, divided by the speed with none."
        )
        self._drafted = counter("drafted_tokens", "Draft tokens that were tested.", "source")
        self._accepted = counter("accepted_tokens", "Draft tokens that were accepted.", "source")
        self._undrafted = counter(
            "undrafted_requests", "Requests that ran without drafts, wholly or in part.", "reason"
        )
        launch = plan.launch
        aux = ",".join(map(str, launch.aux_ids))
        self._in_effect = eagle_patch.__version__, ",".join(plan.patches), aux
        self._has_drafter = launch.method.has_drafter
        #: None once the engine has reported a length.
        self._fixed_length: int | None = launch.num_speculative_tokens * self._has_drafter
        for engine in logger.engine_indexes:
            self._set_constants(engine)
            self._count(engine, "head", 0, 0)
            self._count(engine, "lookup", 0, 0)

    def record(self, call: Call[Any]) -> object:
        stats = call.args[0] if call.args else call["scheduler_stats"]
        engine = call["engine_idx"] or 0
        report = getattr(stats, _FIELD, None) or Report()
        if report.draft_length is not None:
            self._fixed_length = None
            self._length(engine).set(report.draft_length)
        if stats is not None:
            self._set_constants(engine)
        if report.speed_up is not None:
            self._speed_up(engine).set(report.speed_up)
        for reason, requests in report.undrafted.items():
            self._undrafted(engine, reason).inc(requests)
        if drafts := getattr(stats, "spec_decoding_stats", None):
            tested = getattr(drafts, "num_verified_tokens", drafts.num_draft_tokens)
            # A grammar may have struck tokens off a draft, which vLLM then does not count.
            drafted = min(report.looked_up, tested)
            accepted = min(report.looked_up_accepted, drafts.num_accepted_tokens)
            self._count(engine, "lookup", drafted, accepted)
            if self._has_drafter:
                self._count(engine, "head", tested - drafted, drafts.num_accepted_tokens - accepted)
        return call.proceed()

    def _set_constants(self, engine: int) -> None:
        """In every step, because Ray forgets a gauge once it has exported it."""
        self._info(engine, *self._in_effect).set(1)
        if self._fixed_length is not None:
            self._length(engine).set(self._fixed_length)

    def _count(self, engine: int, source: str, drafted: int, accepted: int) -> None:
        self._drafted(engine, source).inc(drafted)
        self._accepted(engine, source).inc(accepted)


def _record_reports(plan: Plan, logger: Any) -> None:
    model = logger.vllm_config.model_config.served_model_name
    _RECORD.wrap(logger, _Metrics(plan, logger, model).record)


PATCH = Patch(
    name="metrics",
    gives="the vllm:eagle_patch_* metrics, on /metrics and in LLM.get_metrics()",
    without_it=Harm.SLOWER,
    hooks=(
        SCHEDULER_STARTED.on(_send_reports),
        after_building("vllm.v1.engine.core_client:MPClient").on(_decode_reports),
        after_building(_LOGGER).on(_record_reports),
        *(_MAKE_STATS, _RECORD),
    ),
    upstream=OUR_OWN,
)
