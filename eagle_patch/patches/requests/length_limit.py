"""When one request is near the length limit, the V1 runner stops drafting for the whole batch."""

import copy
from contextlib import nullcontext

from eagle_patch.backends.builder_methods import OF_PROPOSER
from eagle_patch.core import Call, Contains, Gap, Harm, Variant
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.upstream import issue
from eagle_patch.seams.config import HEAD_CONFIGURED
from eagle_patch.seams.drafting import DRAFTING, Build, intercepted_builds
from eagle_patch.seams.holds import Hold, Rule
from eagle_patch.seams.planned import Scope
from eagle_patch.seams.runners import V1_RUNNER
from eagle_patch.seams.scheduling import HOLDING_DRAFTS
from eagle_patch.seams.views import AttentionBatch, Proposer, Request, Scheduler, SpeculativeConfig

#: A batch has some of these, by release.
_HOST_LENGTHS = ("seq_lens_cpu", "_seq_lens_cpu", "seq_lens_cpu_upper_bound")


def _lift_the_limit(plan: Plan, config: SpeculativeConfig) -> None:
    """The proposer itself copes with positions past the end. The head's table must reach it."""
    launch, head = plan.launch, config.draft_model_config
    positions = getattr(head.hf_config, "max_position_embeddings", 0)
    if max(head.max_model_len, positions) >= launch.max_model_len:
        # With asynchronous scheduling, a length may count two drafts that are not yet tested.
        head.max_model_len = launch.max_model_len + 2 * (launch.num_speculative_tokens + 1)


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


PATCH = Patch(
    name="long-neighbour",
    gives="drafts for the other requests while one is at a length limit",
    without_it=Harm.FEWER_DRAFTS,
    needed_by=lambda launch: launch.method.has_eagles_drafter,
    gap=Gap(">=0.11.0,<0.34.0", Contains(V1_RUNNER, "input_fits_in_drafter")),
    hooks=(
        HEAD_CONFIGURED.on(_lift_the_limit),
        HOLDING_DRAFTS.on(Rule("long-neighbour-scheduler", _past_the_users_limit)),
        # Apart, so that the rest also serves a vendor's own proposer.
        Variant(Gap(), DRAFTING.planned.on(_keep_host_lengths_in_range), OF_PROPOSER),
    ),
    upstream=issue(58080),
)
