"""A target with M-RoPE has three positions for each token, which lag behind it after a picture.

The V1 proposer gives them to a head that takes one, and works out from them where keys are stored.
"""

from contextlib import nullcontext

from eagle_patch.backends.builder_methods import OF_PROPOSER
from eagle_patch.core import Call, Defines, Gap, Harm, Hook
from eagle_patch.launch import Patch, Plan
from eagle_patch.seams.drafting import (
    DRAFTER_LOADED,
    DRAFTING,
    PROPOSER,
    Build,
    builder_of,
    intercepted_builds,
)
from eagle_patch.seams.planned import Scope
from eagle_patch.seams.views import AttentionBatch, Module, Proposer, Tensor

#: Set on a proposer that went by the target's config, and so does not pick one of the three itself.
_TAKES_ONE = "_eagle_patch_takes_one_position"
_NO_SLOT = -1


def _follow_the_head(plan: Plan, proposer: Proposer, target: Module) -> None:
    takes_three = plan.launch.head.has_mrope and plan.launch.method.is_eagle
    if getattr(proposer, "uses_mrope", False) and not takes_three:
        positions = vars(proposer).pop("mrope_positions")[0, :-1].clone()
        vars(proposer).update({"uses_mrope": False, "positions": positions, _TAKES_ONE: True})


def _go_by_token_indices(plan: Plan, call: Call[Proposer]) -> Scope:
    proposer, given = call.instance, call["target_positions"]
    if not getattr(proposer, "uses_mrope", False):  # as on the V2 runner
        indices = _token_indices(call["common_attn_metadata"], given.shape[-1])
        is_flat = hasattr(proposer, _TAKES_ONE)
        call["target_positions"] = indices if is_flat else indices.expand_as(given)
        return nullcontext()

    def with_right_slots(build: Build, batch: AttentionBatch, draft_index: int) -> object:
        if draft_index:
            _correct_slots(batch, proposer)
        return build(batch, draft_index)

    return intercepted_builds(proposer, with_right_slots)


def _token_indices(batch: AttentionBatch, count: int) -> Tensor:
    """Each token's place in its request."""
    import torch

    ends, tokens = batch.query_start_loc[1:], torch.arange(count, device=batch.seq_lens.device)
    rows = torch.searchsorted(ends, tokens, right=True).clamp_(max=len(ends) - 1)
    return tokens + (batch.seq_lens - ends)[rows]


def _correct_slots(batch: AttentionBatch, proposer: Proposer) -> None:
    """In place, since the forward context has the same buffer."""
    slots, size = batch.slot_mapping, builder_of(proposer).kv_cache_spec.block_size
    indices = batch.seq_lens[: len(slots)].long() - 1
    is_beyond = (slots == _NO_SLOT) | (indices >= proposer.max_model_len)
    pages = batch.block_table_tensor.gather(1, indices.masked_fill(is_beyond, 0)[:, None] // size)
    slots.copy_((pages[:, 0] * size + indices % size).masked_fill(is_beyond, _NO_SLOT))


PATCH = Patch(
    name="mrope-positions",
    gives="plain-rotary heads for Qwen's vision models, and keys in their places after a picture",
    without_it=Harm.WRONG_ANSWERS,
    needed_by=lambda launch: launch.target.has_mrope,
    gap=Gap("<0.34.0", Defines(PROPOSER)),
    hooks=(
        Hook(DRAFTING.where, parameters=("target_positions", "common_attn_metadata")),
        DRAFTER_LOADED.on(_follow_the_head),
        DRAFTING.planned.on(_go_by_token_indices),
        OF_PROPOSER,
    ),
)
