"""vllm-kunlun uses vLLM's own runner and proposer, so the general patches reach it.

But two of its ways to attend are wrong for a request that brings several tokens after cached ones,
as each does whose draft is tested. So those requests are shown to it as one row for each token.
"""

import copy
import functools
import inspect
import sys
from typing import Any

from eagle_patch.launch.facts import always
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patching.call import Call
from eagle_patch.seams.drafting import PROPOSER
from eagle_patch.seams.planned import around, in_argument
from eagle_patch.seams.views import AttentionBatch
from eagle_patch.vendors.adapter import Adapter

_BUILDER = "vllm_kunlun.v1.attention.backends.mla.common:MLACommonMetadataBuilder"
_DENSE_BUILDER = "vllm_kunlun.v1.attention.backends.kunlun_attn:KunlunAttentionMetadataBuilder"


def _put_drafts_first(plan: Plan, call: Call[Any]) -> None:
    call.proceed()
    call.instance.vllm_config = call["vllm_config"]  # where the next step's plan is looked for
    call.instance.reorder_batch_threshold = 1 + plan.launch.num_speculative_tokens


def _decode_token_by_token(plan: Plan, call: Call[Any]) -> object:
    batch, threshold = call["common_attn_metadata"], call.instance.reorder_batch_threshold
    call["common_attn_metadata"] = _one_row_a_token(batch, threshold)
    return call.proceed()


def _decode_as_the_kernel_needs(plan: Plan, call: Call[Any]) -> object:
    """Given a kernel that takes a window, they tell it that each request has one token."""
    is_needed = call["common_attn_metadata"].max_query_len > 1 and _kernel_takes_a_window()
    return _decode_token_by_token(plan, call) if is_needed else call.proceed()


@functools.cache
def _kernel_takes_a_window() -> bool:
    kernel = sys.modules["kunlun_ops"].speculative_attention
    return "max_window_size" in inspect.signature(kernel).parameters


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


_UNREPORTED = "It has not been reported to vllm-kunlun."

# Their prefill kernel is given the queries' spans for the keys too.
LATENT_TARGET = Patch(
    name="kunlun-latent-target",
    gives="right output from an MLA target that tests drafts, on Kunlun",
    hooks=(
        around(f"{_BUILDER}.__init__", _put_drafts_first, find_plan=in_argument),
        around(f"{_BUILDER}.build", _decode_token_by_token, parameters=("common_attn_metadata",)),
    ),
    needed_by=lambda launch: launch.target.is_latent,
    guards_output=True,
    upstream=_UNREPORTED,
)
DENSE_ATTENTION = Patch(
    name="kunlun-dense-attention",
    gives="right output from dense attention with the newer kernels, on Kunlun",
    hooks=(
        around(
            f"{_DENSE_BUILDER}.build",
            _decode_as_the_kernel_needs,
            parameters=("common_attn_metadata",),
        ),
    ),
    needed_by=always,
    guards_output=True,
    upstream=_UNREPORTED,
)

ADAPTERS = (
    Adapter(
        versions="==0.11.1",
        patches=(LATENT_TARGET, DENSE_ATTENTION),
        bypasses=(f"{PROPOSER}.prepare_next_token_ids_padded",),
    ),
)
