"""Padded drafting counts rejected tokens in ``seq_lens``, so later draft steps attend to them."""

import copy
import functools
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from eagle_patch.backends import dispatch
from eagle_patch.backends.builder_methods import OF_PROPOSER
from eagle_patch.core import Call, Contains, Defines, Gap, Harm, Hook, Shape
from eagle_patch.launch import Patch, Plan
from eagle_patch.launch.facts import drafts_several
from eagle_patch.patches.upstream import pull
from eagle_patch.seams.drafting import DRAFTING, PROPOSER, Build, intercepted_builds
from eagle_patch.seams.planned import Scope
from eagle_patch.seams.views import AttentionBatch, Proposer, Tensor


def _leave_out_rejected(plan: Plan, call: Call[Proposer]) -> Scope:
    if (last_kept := call["last_token_indices"]) is None:
        return nullcontext()
    ends = call["common_attn_metadata"].query_start_loc[1:]
    rejected = (ends[: len(last_kept)] - 1 - last_kept).to(ends.dtype)
    return intercepted_builds(call.instance, _Round(rejected, call.instance.max_model_len).build)


class _Round:
    """Corrects the lengths for each later step, on the device.

    Only the device knows what was rejected. A builder that plans from lengths on the host waits
    for it once a round, and no other builder waits at all.
    """

    def __init__(self, rejected: Tensor, max_length: int) -> None:
        self._rejected, self._max_length = rejected, max_length
        self._ignores_host = False
        #: The lengths on the host less the step's number, once a builder has asked for them.
        self._on_host: Tensor | None = None

    def build(self, build: Build, batch: AttentionBatch, draft_index: int) -> object:
        if not draft_index:
            metadata = build(batch, 0)
            # A registered backend may read them itself.
            self._ignores_host = _ignores_host_lengths(metadata) and not dispatch.current_round()
            return metadata
        corrected = copy.copy(batch)  # the original shares its tensors with the runner
        corrected.seq_lens = lengths = batch.seq_lens.clone()
        # A request at the length limit has been set to 1.
        lengths[: len(self._rejected)].sub_(self._rejected).clamp_(min=1)
        if self._ignores_host and _ignores_host_lengths(metadata := build(corrected, draft_index)):
            return metadata

        def on_host() -> Tensor:
            if self._on_host is None:
                self._on_host = lengths.cpu() - draft_index
            return (self._on_host + draft_index).clamp(max=self._max_length)

        return build(_with_host_lengths(corrected, on_host), draft_index)


def _ignores_host_lengths(metadata: object) -> bool:
    """These builders fetch them, but nothing that their kernels read is made from them."""
    if type(metadata).__name__ in ("FlashAttentionMetadata", "TritonAttentionMetadata"):
        return getattr(metadata, "dcp_context_kv_lens", None) is None
    return bool(getattr(metadata, "decode_use_trtllm", False))  # FlashInfer, on Blackwell


def _with_host_lengths(batch: AttentionBatch, on_host: Callable[[], Tensor]) -> AttentionBatch:
    """A copy that calls ``on_host`` only if it is asked for them."""
    lazy: AttentionBatch = object.__new__(_lazy_class(type(batch)))
    stale = ("seq_lens_cpu", "num_computed_tokens_cpu")
    kept = {k: None if k[1:] in stale else v for k, v in vars(batch).items() if k not in stale}
    vars(lazy).update(kept, on_host=on_host)
    return lazy


@functools.cache
def _lazy_class(base: Any) -> type:
    class Corrected(base):
        @functools.cached_property
        def seq_lens_cpu(self) -> Tensor:
            return self.on_host()

        @functools.cached_property
        def num_computed_tokens_cpu(self) -> Tensor:
            return self.seq_lens_cpu - 1

    return Corrected


PATCH = Patch(
    name="rejected-tokens",
    gives="second and later draft tokens that do not attend to rejected ones",
    without_it=Harm.FEWER_DRAFTS,
    needed_by=drafts_several,
    gap=Gap(
        ">=0.11.0,<0.14.0",
        Shape(Defines(f"{PROPOSER}.prepare_inputs_padded"))
        & Contains(DRAFTING.where, "common_attn_metadata.seq_lens += 1"),
        fix=Contains(DRAFTING.where, "common_attn_metadata.seq_lens -= ..."),
    ),
    hooks=(
        Hook(DRAFTING.where, parameters=("last_token_indices", "common_attn_metadata")),
        DRAFTING.planned.on(_leave_out_rejected),
        OF_PROPOSER,
    ),
    upstream=pull(29845),
)
