"""The record for ``EAGLE_PATCH_DRAFT_LENGTH``, ``EAGLE_PATCH_LOOKUP`` and the batch-size limit."""

from collections.abc import Iterator
from dataclasses import replace

from eagle_patch.core import Defines, Gap, Harm, OnInstance, Provide, Variant, moved
from eagle_patch.draft_control import drafter, graphs, head_graphs, scheduler
from eagle_patch.launch import Launch, Patch
from eagle_patch.launch.drafting import LENGTH, LOOKUP
from eagle_patch.launch.facts import has_vllms_block_drafter
from eagle_patch.seams.drafting import DRAFTING, EARLY_SPECULATOR, SPECULATOR
from eagle_patch.seams.loading import COMPUTE_LOGITS
from eagle_patch.seams.runners import HAS_V1, V1_EXECUTE, V2_EXECUTE, V2_RUNNER
from eagle_patch.seams.scheduling import SCHEDULER_STARTED
from eagle_patch.seams.worker import V1_RUNNER_BUILT, V2_RUNNER_BUILT

#: The engine's method with which ``bench`` changes the length and lookup.
DRAFT_WITH = "eagle_patch_draft_with"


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


PATCH = Patch(
    name="draft-control",
    gives="a draft length that follows the load, and lookup",
    without_it=Harm.FEWER_DRAFTS,
    needed_by=is_controlled,
    hooks=(
        SCHEDULER_STARTED.on(scheduler.take_control),
        Variant(Gap(">=0.10.2", Defines(scheduler.TAKE_DRAFTS.where)), scheduler.TAKE_DRAFTS),
        Provide(f"vllm.v1.engine.core:EngineCore.{DRAFT_WITH}", scheduler.draft_with),
        COMPUTE_LOGITS,
        Variant(
            Gap("<0.34.0", HAS_V1),
            V1_RUNNER_BUILT.on(drafter.follow_on_v1),
            V1_EXECUTE,
        ),
        Variant(
            Gap(">=0.12.0", Defines(V2_RUNNER)),
            V2_RUNNER_BUILT.on(drafter.follow_on_v2),
            V2_EXECUTE,
            moved(
                "0.17.0",
                Defines(SPECULATOR),
                OnInstance(f"{EARLY_SPECULATOR}.propose"),
                drafter.PROPOSE_ON_V2,
            ),
        ),
        *graphs.VARIANTS,
        head_graphs.VARIANT,
    ),
    is_feature=True,
    refusals=_refusals,
    warnings=_warnings,
    upstream="vLLM ignores disable_by_batch_size, and does not mix lookup with EAGLE.",
)

# Apart, so that the rest also serves a vendor's own proposer, and vLLM's for block heads.
ON_PROPOSER = replace(
    PATCH,
    name="draft-control-proposer",
    gives="a V1 proposer that drafts as much as it is told, and takes what lookup offers",
    needed_by=lambda launch: is_controlled(launch) and not has_vllms_block_drafter(launch),
    gap=Gap("<0.34.0", HAS_V1),
    hooks=(DRAFTING.innermost.on(drafter.draft_on_v1), drafter.PROPOSE_ON_V1),
    refusals=lambda launch: (),
    warnings=lambda launch: (),
)
