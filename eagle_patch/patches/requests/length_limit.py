"""When one request is near the length limit, the V1 runner stops drafting for the whole batch."""

import copy
from collections.abc import Callable
from contextlib import nullcontext

from eagle_patch.launch.facts import Launch, always, drafts_several
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.upstream import issue
from eagle_patch.patching.call import Call
from eagle_patch.patching.hooks import Hook
from eagle_patch.patching.probes import Contains
from eagle_patch.seams.config import DRAFT_CONFIGURED
from eagle_patch.seams.drafting import DRAFTING, Build, intercepted_builds
from eagle_patch.seams.planned import Scope
from eagle_patch.seams.runners import V1_RUNNER
from eagle_patch.seams.scheduling import HOLDING_DRAFTS, Hold
from eagle_patch.seams.views import AttentionBatch, Proposer, Request, Scheduler, SpeculativeConfig

#: A batch has some of these, by release.
_HOST_LENGTHS = ("seq_lens_cpu", "_seq_lens_cpu", "seq_lens_cpu_upper_bound")
_STOPS_DRAFTING = Contains(V1_RUNNER, "input_fits_in_drafter")


def _lift_the_limit(plan: Plan, config: SpeculativeConfig) -> None:
    """The proposer itself copes with positions past the end. The head's table must reach it."""
    launch, draft = plan.launch, config.draft_model_config
    positions = getattr(draft.hf_config, "max_position_embeddings", 0)
    if max(draft.max_model_len, positions) >= launch.max_model_len:
        # With asynchronous scheduling, a length may count two drafts that are not yet tested.
        draft.max_model_len = launch.max_model_len + 2 * (launch.num_speculative_tokens + 1)


def _past_the_users_limit(scheduler: Scheduler, request: Request) -> Hold | None:
    config = scheduler.vllm_config.speculative_config
    if not config.max_model_len:
        return None
    last = config.max_model_len - config.num_speculative_tokens
    is_reached = request.num_prompt_tokens + request.max_tokens > last
    return Hold(start=last + 1) if is_reached else None


def _keep_host_lengths_in_range(plan: Plan, call: Call[Proposer]) -> Scope:
    """It limits only the device's, and a builder that plans on the host would read past a row."""
    limit = call.instance.max_model_len
    if call["common_attn_metadata"].max_seq_len + plan.launch.num_speculative_tokens <= limit:
        return nullcontext()

    def build_in_range(build: Build, batch: AttentionBatch, draft_index: int) -> object:
        if draft_index:
            batch = copy.copy(batch)
            batch.max_seq_len = min(batch.max_seq_len, limit)
            for name in _HOST_LENGTHS:
                if (lengths := vars(batch).get(name)) is not None:
                    setattr(batch, name, lengths.clamp(max=limit))
        return build(batch, draft_index)

    return intercepted_builds(call.instance, build_in_range)


def _patch(name: str, gives: str, hook: Hook, needed_by: Callable[[Launch], bool]) -> Patch:
    """Each kind of process gets its own record, since a patch waits for all its modules."""
    return Patch(
        name=f"long-neighbour-{name}",
        gives=f"drafts for the others while one request is at a length limit: {gives}",
        hooks=(hook,),
        needed_by=needed_by,
        since="0.11.0",
        until="0.34.0",
        fits=_STOPS_DRAFTING,
        upstream=issue(58080),
    )


PATCHES = (
    _patch(
        "config", "a runner that goes on drafting", DRAFT_CONFIGURED.on(_lift_the_limit), always
    ),
    _patch(
        "scheduler",
        "the speculative config's max_model_len, for each request",
        HOLDING_DRAFTS.on(_past_the_users_limit),
        always,
    ),
    _patch(
        "proposer",
        "lengths that stay within it",
        DRAFTING.planned.on(_keep_host_lengths_in_range),
        drafts_several,
    ),
)
