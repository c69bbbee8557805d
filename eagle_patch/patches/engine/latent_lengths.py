"""Latent attention plans a prefill from the host's lengths, and may take a draft for a prefill.

With asynchronous scheduling, those lengths still count the last step's rejected tokens.
"""

from dataclasses import replace
from typing import Any

from eagle_patch.core import Call, Contains, Gap, Harm
from eagle_patch.launch import Patch, Plan
from eagle_patch.seams.planned import around

_BUILDER = "vllm.model_executor.layers.attention.mla_attention:MLACommonMetadataBuilder"
_BUILD = f"{_BUILDER}.build"


def _build_with_exact_lengths(plan: Plan, call: Call[Any]) -> object:
    """It waits for the device, but only in a step that needs it."""
    import numpy as np

    builder, batch = call.instance, call["common_attn_metadata"]
    if builder.vllm_config.scheduler_config.async_scheduling:
        widths = np.diff(batch.query_start_loc_cpu.numpy())
        short = widths[(widths > 0) & (widths <= 1 + plan.launch.num_speculative_tokens)]
        # Every backend decodes the first requests, as far as they are narrow and all alike.
        first = widths[: len(short)]
        are_decoded = (first == short.max(initial=0)) & (first <= builder.reorder_batch_threshold)
        if not are_decoded.all():
            exact = batch.seq_lens.cpu()
            call["common_attn_metadata"] = replace(batch, seq_lens_cpu_upper_bound=exact)
    return call.proceed()


PATCH = Patch(
    name="exact-lengths",
    gives="right output from latent attention whose backend takes a draft for a prefill",
    without_it=Harm.WRONG_ANSWERS,
    needed_by=lambda launch: launch.target.is_latent or launch.head.is_latent,
    gap=Gap(">=0.20.0", Contains(_BUILDER, "common_attn_metadata.seq_lens_cpu_upper_bound")),
    hooks=(around(_BUILD, _build_with_exact_lengths, parameters=("common_attn_metadata",)),),
)
