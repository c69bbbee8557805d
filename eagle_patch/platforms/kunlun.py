"""vllm-kunlun uses vLLM's own runner and proposer, so the general patches reach it.

But two of its ways to attend are wrong for a request that brings several tokens after cached ones,
as with a draft or a later chunk of a prompt. So those are shown to it as one row for each token.
"""

import functools
import inspect
import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from eagle_patch.core import Call, Defines, Harm, OnInstance
from eagle_patch.core.symbols import Symbols
from eagle_patch.launch import Patch, Plan
from eagle_patch.platforms.adapter import Adapter
from eagle_patch.platforms.token_rows import one_row_a_token
from eagle_patch.seams.drafting import DRAFTING, PROPOSER
from eagle_patch.seams.planned import around, in_argument

_BUILDER = "vllm_kunlun.v1.attention.backends.mla.common:MLACommonMetadataBuilder"
_DENSE_BUILDER = "vllm_kunlun.v1.attention.backends.kunlun_attn:KunlunAttentionMetadataBuilder"
_PREFILL = OnInstance(
    "vllm_kunlun.v1.attention.backends.mla.common:MLACommonImpl._flash_attn_varlen_diff_headdims",
    parameters=("q", "softmax_scale"),
)
#: By how much DeepSeek-V3's YaRN scales attention. They give it to the kernel for every model.
_FIXED_SCALE = (1 + 0.1 * math.log(40)) ** 2


def _set_up_latent_attention(plan: Plan, call: Call[Any]) -> None:
    call.proceed()
    call.instance.vllm_config = call["vllm_config"]  # where the next step's plan is looked for
    call.instance.reorder_batch_threshold = 1 + plan.launch.num_speculative_tokens
    layers = call["vllm_config"].compilation_config.static_forward_context
    for attention in (layers[name].impl for name in call["layer_names"]):
        if _PREFILL.name not in vars(attention):  # a layer may get several builders
            _PREFILL.wrap(attention, _with_the_models_scale)


def _with_the_models_scale(call: Call[Any]) -> object:
    query = call["q"]
    if not math.isclose(ratio := call["softmax_scale"] * query.shape[-1] ** 0.5, _FIXED_SCALE):
        call["q"] = query * (ratio / _FIXED_SCALE)
    return call.proceed()


def _decode_token_by_token(plan: Plan, call: Call[Any], *, with_chunks: bool = True) -> object:
    """Decodes come first, so every request up to the last with cached tokens becomes one."""
    batch, threshold = call["common_attn_metadata"], call.instance.reorder_batch_threshold
    counts = batch.query_start_loc_cpu.diff()
    is_decode = counts <= threshold
    if with_chunks:
        is_decode |= (batch.seq_lens_cpu > counts).flip(0).cumsum(0).flip(0) > 0
    call["common_attn_metadata"] = one_row_a_token(batch, is_decode.cumprod(0).bool())
    return call.proceed()


def _decode_as_the_kernel_needs(plan: Plan, call: Call[Any]) -> object:
    """Given a kernel that takes a window, they tell it that each request has one token."""
    is_needed = call["common_attn_metadata"].max_query_len > 1 and _kernel_takes_a_window()
    return _decode_token_by_token(plan, call, with_chunks=False) if is_needed else call.proceed()


@functools.cache
def _kernel_takes_a_window() -> bool:
    kernel = sys.modules["kunlun_ops"].speculative_attention
    return "max_window_size" in inspect.signature(kernel).parameters


@contextmanager
def _with_the_prompts_next_token(plan: Plan, call: Call[Any]) -> Iterator[None]:
    """In a step without drafts, they give the head -1 for a request in the middle of its prompt."""
    tokens = call["next_token_ids"]
    backup = call.instance.backup_next_token_ids.gpu[: len(tokens)]
    call["next_token_ids"] = tokens.where(tokens >= 0, backup)
    yield


_UNREPORTED = "It has not been reported to vllm-kunlun."

# Their prefill kernel is given the queries' spans for the keys too.
LATENT_TARGET = Patch(
    name="kunlun-latent-target",
    gives="right output from an MLA target, also after cached tokens, on Kunlun",
    without_it=Harm.WRONG_ANSWERS,
    needed_by=lambda launch: launch.target.is_latent,
    hooks=(
        around(f"{_BUILDER}.__init__", _set_up_latent_attention, find_plan=in_argument),
        _PREFILL,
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
_NEXT_TOKENS = "vllm_kunlun.v1.sample.spec_decode.eagle:prepare_next_token_ids_padded"
NEXT_TOKEN = Patch(
    name="kunlun-next-token",
    gives="prompts that are split into chunks, on Kunlun",
    without_it=Harm.CRASH,
    needed_by=lambda launch: launch.method.has_eagles_drafter,
    hooks=(DRAFTING.planned.on(_with_the_prompts_next_token),),
    upstream=_UNREPORTED,
)


def adapt(code: Symbols) -> Adapter:
    places = (
        (_BUILDER, LATENT_TARGET),
        (_DENSE_BUILDER, DENSE_ATTENTION),
        (_NEXT_TOKENS, NEXT_TOKEN),
    )
    return Adapter(
        shape="vLLM's runner and proposer",
        patches=tuple(patch for place, patch in places if Defines(place).is_in(code)),
        bypasses=(f"{PROPOSER}.prepare_next_token_ids_padded",),
    )
