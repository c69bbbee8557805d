"""Some backends for latent attention, such as Triton's, take a draft for a prefill."""

from dataclasses import replace
from typing import Any

from eagle_patch.core import Call, Contains, Gap, Harm
from eagle_patch.launch import Launch, Patch, Plan
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.planned import around, in_argument

_BUILDER = "vllm.model_executor.layers.attention.mla_attention:MLACommonMetadataBuilder"
_TRITON = "vllm.v1.attention.backends.mla.triton_mla:TritonMLAMetadataBuilder"


def _is_latent(launch: Launch) -> bool:
    return launch.target.is_latent or launch.head.is_latent


def _plan_drafts_rightly(plan: Plan, call: Call[Any]) -> object:
    builder, batch = call.instance, call["common_attn_metadata"]
    if not _are_drafts_decoded(plan, builder, batch):
        # The host's lengths may still count rejected tokens. This waits for the device.
        batch = replace(batch, seq_lens_cpu_upper_bound=batch.seq_lens.cpu())
        call["common_attn_metadata"] = batch
    metadata = call.proceed()
    context: Any = getattr(metadata.prefill, "chunked_context", None)
    if getattr(context, "prefill_tokens_with_context", None):
        # It takes those with a context to come first, but V2 puts a short prompt before a draft.
        starts = batch.query_start_loc_cpu[metadata.num_decodes : batch.num_reqs + 1]
        lengths = batch.seq_lens_cpu_upper_bound[metadata.num_decodes : batch.num_reqs]
        context.prefill_tokens_with_context = int(
            starts[1:][lengths > starts.diff()][-1] - starts[0]
        )
    return metadata


def _are_drafts_decoded(plan: Plan, builder: Any, batch: Any) -> bool:
    """Every backend decodes the first requests, as far as they are narrow and all alike."""
    import numpy as np

    widths = np.diff(batch.query_start_loc_cpu.numpy())
    short = widths[(widths > 0) & (widths <= 1 + plan.launch.num_speculative_tokens)]
    first = widths[: len(short)]
    return bool(
        ((first == short.max(initial=0)) & (first <= builder.reorder_batch_threshold)).all()
    )


PREFILLS = Patch(
    name="latent-prefills",
    gives="right output from latent attention whose backend takes a draft for a prefill",
    without_it=Harm.WRONG_ANSWERS,
    needed_by=_is_latent,
    gap=Gap(">=0.20.0", Contains(_BUILDER, "common_attn_metadata.seq_lens_cpu_upper_bound")),
    hooks=(
        around(f"{_BUILDER}.build", _plan_drafts_rightly, parameters=("common_attn_metadata",)),
    ),
)


def _claim_only_what_it_decodes(plan: Plan, call: Call[Any]) -> object:
    support, widths = call.proceed(), getattr(call.instance, "query_len_support", None)
    is_overstated = support.name == "UNIFORM_BATCH" and widths and widths.name == "SINGLE_ONLY"
    return type(support).UNIFORM_SINGLE_TOKEN_DECODE if is_overstated else support


GRAPHS = Patch(
    name="latent-graphs",
    gives="no full graphs for drafts that Triton's latent attention cannot decode",
    without_it=Harm.CRASH,
    needed_by=_is_latent,
    gap=Gap(
        ">=0.22.0,<0.26.0",
        Contains(_TRITON, "AttentionCGSupport.UNIFORM_BATCH")
        & ~Contains(_TRITON, "query_len_support")
        & ~Contains(_TRITON, "AttentionCGSupport.UNIFORM_SINGLE_TOKEN_DECODE"),
    ),
    hooks=(
        around(
            f"{_TRITON}.get_cudagraph_support",
            _claim_only_what_it_decodes,
            parameters=("vllm_config",),
            find_plan=in_argument,
        ),
    ),
    upstream=fixed_file("0.26.0", "v1/attention/backends/mla/triton_mla.py"),
)
PATCHES = PREFILLS, GRAPHS
