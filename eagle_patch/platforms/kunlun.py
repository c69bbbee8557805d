"""vllm-kunlun uses vLLM's own runner and proposer, so the general patches reach it.

But two of its ways to attend are wrong for a request that brings several tokens after cached ones,
as each does whose draft is tested. So those requests are shown to it as one row for each token.
"""

import functools
import inspect
import sys
from typing import Any

from eagle_patch.core import Call, Harm
from eagle_patch.launch import Patch, Plan
from eagle_patch.platforms.adapter import Adapter
from eagle_patch.platforms.token_rows import one_row_a_token
from eagle_patch.seams.drafting import PROPOSER
from eagle_patch.seams.planned import around, in_argument

_BUILDER = "vllm_kunlun.v1.attention.backends.mla.common:MLACommonMetadataBuilder"
_DENSE_BUILDER = "vllm_kunlun.v1.attention.backends.kunlun_attn:KunlunAttentionMetadataBuilder"


def _put_drafts_first(plan: Plan, call: Call[Any]) -> None:
    call.proceed()
    call.instance.vllm_config = call["vllm_config"]  # where the next step's plan is looked for
    call.instance.reorder_batch_threshold = 1 + plan.launch.num_speculative_tokens


def _decode_token_by_token(plan: Plan, call: Call[Any]) -> object:
    batch, threshold = call["common_attn_metadata"], call.instance.reorder_batch_threshold
    is_decode = (batch.query_start_loc_cpu.diff() <= threshold).cumprod(0).bool()  # they come first
    call["common_attn_metadata"] = one_row_a_token(batch, is_decode)
    return call.proceed()


def _decode_as_the_kernel_needs(plan: Plan, call: Call[Any]) -> object:
    """Given a kernel that takes a window, they tell it that each request has one token."""
    is_needed = call["common_attn_metadata"].max_query_len > 1 and _kernel_takes_a_window()
    return _decode_token_by_token(plan, call) if is_needed else call.proceed()


@functools.cache
def _kernel_takes_a_window() -> bool:
    kernel = sys.modules["kunlun_ops"].speculative_attention
    return "max_window_size" in inspect.signature(kernel).parameters


_UNREPORTED = "It has not been reported to vllm-kunlun."

# Their prefill kernel is given the queries' spans for the keys too.
LATENT_TARGET = Patch(
    name="kunlun-latent-target",
    gives="right output from an MLA target that tests drafts, on Kunlun",
    without_it=Harm.WRONG_ANSWERS,
    needed_by=lambda launch: launch.target.is_latent,
    hooks=(
        around(f"{_BUILDER}.__init__", _put_drafts_first, find_plan=in_argument),
        around(f"{_BUILDER}.build", _decode_token_by_token, parameters=("common_attn_metadata",)),
    ),
    upstream=_UNREPORTED,
)
DENSE_ATTENTION = Patch(
    name="kunlun-dense-attention",
    gives="right output from dense attention with the newer kernels, on Kunlun",
    without_it=Harm.WRONG_ANSWERS,
    hooks=(
        around(
            f"{_DENSE_BUILDER}.build",
            _decode_as_the_kernel_needs,
            parameters=("common_attn_metadata",),
        ),
    ),
    upstream=_UNREPORTED,
)

ADAPTERS = (
    Adapter(
        versions="==0.11.1",
        patches=(LATENT_TARGET, DENSE_ATTENTION),
        bypasses=(f"{PROPOSER}.prepare_next_token_ids_padded",),
    ),
)
