"""The records for ``EAGLE_PATCH_DRAFT_LENGTH``, ``EAGLE_PATCH_LOOKUP`` and the batch-size limit."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from eagle_patch.launch.drafting import LENGTH, LOOKUP
from eagle_patch.launch.facts import Launch
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.requests.upstream_code import HAS_V1
from eagle_patch.patches.tuning import drafter, scheduler
from eagle_patch.patching.call import Call
from eagle_patch.patching.hooks import Hook, Provide
from eagle_patch.patching.probes import Defines
from eagle_patch.seams.drafting import DRAFTING
from eagle_patch.seams.planned import around, in_engine_config
from eagle_patch.seams.scheduling import SCHEDULER_STARTED
from eagle_patch.seams.worker import WORKER, WORKER_UP_TO_0_11

#: The engine's method with which ``bench`` changes the length and lookup.
DRAFT_WITH = "eagle_patch_draft_with"
_GRAPH_WIDTHS = "vllm.config.vllm:VllmConfig.get_decode_cudagraph_query_lens"


def is_controlled(launch: Launch) -> bool:
    return launch.drafting.is_asked_for or launch.drafting.most_requests is not None


def _refusals(launch: Launch) -> Iterator[str]:
    drafting = launch.drafting
    if drafting.uses_lookup and drafting.probabilistic_by:
        yield (
            f"{LOOKUP} cannot be used with this {drafting.probabilistic_by}: a token that is "
            "looked up has no probability from the head, so sampled output would be biased. "
            f"Remove that option, or unset {LOOKUP}."
        )
    if drafting.is_tuned and launch.schedules_on_each_rank:
        yield (
            "With external_launcher each rank would time its own steps and choose its own draft "
            f"length, and the ranks would hang. Set {LENGTH} to a number."
        )


def _warnings(launch: Launch) -> Iterator[str]:
    drafting, longest = launch.drafting, launch.num_speculative_tokens
    if drafting.vllms_tuning and drafting.is_asked_for and drafting.fixed_length is None:
        yield f"{drafting.vllms_tuning} is set, so vLLM chooses the draft length."
    if (drafting.fixed_length or 0) > longest:
        yield f"{LENGTH} is above num_speculative_tokens, so the head drafts {longest} tokens."


def _graphs_for_every_length(plan: Plan, call: Call[Any]) -> object:
    """Without a graph of its own, a shorter draft could cost more than the longest."""
    widths = call.proceed()
    if len(widths) > 1 or plan.launch.drafting.vllms_tuning:
        return widths
    [(widest, requests)] = widths.items()
    narrowest = max(1, widest - plan.launch.num_speculative_tokens)
    return dict.fromkeys(range(narrowest, widest + 1), requests)


def _patch(name: str, gives: str, *hooks: Hook) -> Patch:
    """Each kind of process gets its own record, since a patch waits for all its modules."""
    return Patch(
        name=f"draft-control-{name}",
        gives=f"a draft length that follows the load, and lookup beside the head: {gives}",
        hooks=hooks,
        needed_by=is_controlled,
        upstream="vLLM ignores disable_by_batch_size, and does not mix lookup with EAGLE.",
    )


_RUNNER = "a runner that passes each step's choices to its drafter"

PATCHES = (
    replace(
        _patch(
            "scheduler",
            "the choices for each step",
            SCHEDULER_STARTED.on(scheduler.take_control),
            Provide(f"vllm.v1.engine.core:EngineCore.{DRAFT_WITH}", scheduler.draft_with),
        ),
        refusals=_refusals,
        warnings=_warnings,
    ),
    replace(
        _patch("runner-0.10", _RUNNER, WORKER_UP_TO_0_11.started.on(drafter.follow_orders)),
        until="0.11.1",
        fits=WORKER_UP_TO_0_11.is_there,
    ),
    replace(
        _patch("runner", _RUNNER, WORKER.started.on(drafter.follow_orders)),
        since="0.11.1",
        fits=WORKER.is_there,
    ),
    replace(
        _patch("proposer", "the V1 runner's drafts", DRAFTING.innermost.on(drafter.draft_on_v1)),
        until="0.34.0",
        fits=HAS_V1,
    ),
    replace(
        _patch(
            "graphs",
            "a full graph for each length",
            around(_GRAPH_WIDTHS, _graphs_for_every_length, find_plan=in_engine_config),
        ),
        since="0.34.0",
        fits=Defines(_GRAPH_WIDTHS),
    ),
)
