"""Our metrics, among vLLM's own.

The engine's process serves none. So its report travels with the statistics that it already sends,
as one more field of a subclass, and the front end records it.
"""

import dataclasses
import functools
from typing import Any

import eagle_patch
from eagle_patch.launch.facts import always
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patching.call import Call
from eagle_patch.patching.hooks import Hook
from eagle_patch.patching.wrapping import intercept
from eagle_patch.seams.planned import around, in_argument
from eagle_patch.seams.reports import Report, take_report
from eagle_patch.seams.scheduling import SCHEDULER_STARTED
from eagle_patch.seams.views import Scheduler

_LOGGER = "vllm.v1.metrics.loggers:PrometheusStatLogger"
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

    intercept(scheduler, "make_stats", make_stats)


def _decode_reports(plan: Plan, call: Call[Any]) -> None:
    import msgspec
    from vllm.v1.engine import EngineCoreOutputs

    call.proceed()
    field = "scheduler_stats", _stats_class() | None, None
    outputs = msgspec.defstruct("EngineCoreOutputs", [field], bases=(EngineCoreOutputs,))
    call.instance.decoder = type(call.instance.decoder)(outputs)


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
            # Looked up once for each series.
            return functools.cache(lambda engine, *values: made.labels(model, str(engine), *values))

        info = gauge(
            "info",
            "Always 1. The labels say what is in effect.",
            "version",
            "patches",
            "aux_layers",
        )
        self._length = gauge("draft_length", "Tokens that the head drafts in a step.")
        self._speed_up = gauge(
            "estimated_speedup", "Speed at the current draft length, divided by the speed at 0."
        )
        self._drafted = counter("drafted_tokens", "Draft tokens that were tested.", "source")
        self._accepted = counter("accepted_tokens", "Draft tokens that were accepted.", "source")
        self._undrafted = counter(
            "undrafted_requests", "Requests that ran without drafts, wholly or in part.", "reason"
        )
        patches, aux = ",".join(plan.patches), ",".join(map(str, plan.launch.aux_ids))
        for engine in logger.engine_indexes:
            info(engine, eagle_patch.__version__, patches, aux).set(1)
            self._length(engine).set(plan.launch.num_speculative_tokens)
            self._count(engine, "head", 0, 0)
            self._count(engine, "lookup", 0, 0)

    def record(self, call: Call[Any]) -> object:
        stats = call.args[0] if call.args else call["scheduler_stats"]
        engine = call["engine_idx"] or 0
        report = getattr(stats, _FIELD, None) or Report()
        if report.draft_length is not None:
            self._length(engine).set(report.draft_length)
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
            self._count(engine, "head", tested - drafted, drafts.num_accepted_tokens - accepted)
        return call.proceed()

    def _count(self, engine: int, source: str, drafted: int, accepted: int) -> None:
        self._drafted(engine, source).inc(drafted)
        self._accepted(engine, source).inc(accepted)


def _record_reports(plan: Plan, call: Call[Any]) -> None:
    call.proceed()
    model = call["vllm_config"].model_config.served_model_name
    intercept(call.instance, "record", _Metrics(plan, call.instance, model).record)


def _patch(name: str, gives: str, hook: Hook) -> Patch:
    return Patch(
        name=f"metrics-{name}",
        gives=f"the vllm:eagle_patch_* metrics: {gives}",
        hooks=(hook,),
        needed_by=always,
        upstream="It is part of eagle-patch, and corrects nothing in vLLM.",
    )


PATCHES = (
    _patch("scheduler", "a report in the engine's statistics", SCHEDULER_STARTED.on(_send_reports)),
    _patch(
        "client",
        "that report, decoded in the front end",
        around(
            "vllm.v1.engine.core_client:MPClient.__init__",
            _decode_reports,
            parameters=("vllm_config",),
            find_plan=in_argument,
        ),
    ),
    _patch(
        "logger",
        "their series on /metrics and in LLM.get_metrics()",
        around(
            f"{_LOGGER}.__init__",
            _record_reports,
            parameters=("vllm_config",),
            find_plan=in_argument,
        ),
    ),
)
