"""vllm-kunlun uses vLLM's own runner and proposer, so the general patches reach it.

But its latent attention gives its prefill kernel the queries' spans for the keys too, which is
wrong for a request with tokens in the cache. The target would test every draft through that kernel.
"""

import copy
from typing import Any

from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patching.call import Call
from eagle_patch.seams.drafting import PROPOSER
from eagle_patch.seams.planned import around, in_argument
from eagle_patch.seams.views import AttentionBatch
from eagle_patch.vendors.adapter import Adapter

_BUILDER = "vllm_kunlun.v1.attention.backends.mla.common:MLACommonMetadataBuilder"


def _put_drafts_first(plan: Plan, call: Call[Any]) -> None:
    call.proceed()
    call.instance.vllm_config = call["vllm_config"]  # where the next step's plan is looked for
    call.instance.reorder_batch_threshold = 1 + plan.launch.num_speculative_tokens


def _decode_token_by_token(plan: Plan, call: Call[Any]) -> object:
    batch, threshold = call["common_attn_metadata"], call.instance.reorder_batch_threshold
    call["common_attn_metadata"] = _one_row_a_token(batch, threshold)
    return call.proceed()


def _one_row_a_token(batch: AttentionBatch, threshold: int) -> AttentionBatch:
    """For the requests at the front that have at most ``threshold`` tokens."""
    import torch

    counts = batch.query_start_loc_cpu.diff()
    is_split = (counts <= threshold).cumprod(0).bool()
    rows = torch.arange(len(counts)).repeat_interleave(torch.where(is_split, counts, 1))
    new_counts = torch.where(is_split, 1, counts)[rows]
    ends = new_counts.cumsum(0, dtype=counts.dtype)
    split, device = copy.copy(batch), batch.seq_lens.device
    split.num_reqs = len(rows)
    split.query_start_loc_cpu = torch.nn.functional.pad(ends, (1, 0))
    # A token does not see the ones after it.
    split.seq_lens_cpu = batch.seq_lens_cpu[rows] - (batch.query_start_loc_cpu[1:][rows] - ends)
    split.num_computed_tokens_cpu = split.seq_lens_cpu - new_counts
    split.query_start_loc = split.query_start_loc_cpu.to(device, non_blocking=True)
    split.seq_lens = split.seq_lens_cpu.to(device, non_blocking=True)
    split.block_table_tensor = batch.block_table_tensor[rows.to(device, non_blocking=True)]
    return split


LATENT_TARGET = Patch(
    name="kunlun-latent-target",
    gives="right output from an MLA target that tests drafts, on Kunlun",
    hooks=(
        around(f"{_BUILDER}.__init__", _put_drafts_first, find_plan=in_argument),
        around(f"{_BUILDER}.build", _decode_token_by_token, parameters=("common_attn_metadata",)),
    ),
    needed_by=lambda launch: launch.target.is_latent,
    guards_output=True,
    upstream="It has not been reported to vllm-kunlun.",
)

ADAPTERS = (
    Adapter(
        versions="==0.11.1",
        patches=(LATENT_TARGET,),
        bypasses=(f"{PROPOSER}.prepare_next_token_ids_padded",),
    ),
)
