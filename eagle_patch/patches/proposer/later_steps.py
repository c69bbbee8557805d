"""vLLM 0.10 drafts its later tokens by editing FlashAttention's metadata, and refuses any other.

The proposer is given FlashAttention metadata to edit. Before each step, the backend's own is built
from what it holds.
"""

import copy

from eagle_patch.backends.builder_methods import OF_PROPOSER
from eagle_patch.core import Call, Contains, Gap, Harm, Hook, Wrap, resolve
from eagle_patch.launch import Patch, Plan
from eagle_patch.launch.facts import drafts_several
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.drafting import DRAFTING, PROPOSER_MODULE, Build, intercepted_builds
from eagle_patch.seams.planned import Scope
from eagle_patch.seams.views import AttentionBatch, Proposer

_FLASH = f"{PROPOSER_MODULE}:FlashAttentionMetadata"
#: What the proposer copes with by itself.
_EDITABLE = ("FlashAttentionMetadata", "TreeAttentionMetadata")
_EDITED = (
    *("num_actual_tokens", "max_query_len", "max_seq_len"),
    *("query_start_loc", "seq_lens", "slot_mapping"),
)


class _Steps:
    """Yields the backend's metadata for each draft step in turn."""

    def __init__(self, build: Build, batch: AttentionBatch, first: object) -> None:
        self._build, self._batch, self._first = build, batch, first
        self._index = -1

    def advance(self, edited: object) -> object:
        import torch

        self._index += 1
        if self._index == 0:
            return self._first
        batch = copy.copy(self._batch)
        vars(batch).update({field: getattr(edited, field) for field in _EDITED})
        batch.query_start_loc_cpu = torch.arange(batch.num_reqs + 1, dtype=torch.int32)
        lengths = batch.seq_lens_cpu + self._index
        # As the proposer does on the device, for requests that have reached the length limit.
        batch.seq_lens_cpu = lengths.masked_fill(lengths > batch.max_seq_len, 1)
        batch.num_computed_tokens_cpu = batch.seq_lens_cpu - 1
        return self._build(batch, self._index)


def _give_a_stand_in(plan: Plan, call: Call[Proposer]) -> Scope:
    return intercepted_builds(call.instance, _build_stand_in)


def _build_stand_in(build: Build, batch: AttentionBatch, draft_index: int) -> object:
    metadata = build(batch, draft_index)
    if type(metadata).__name__ in _EDITABLE:
        return metadata
    stand_in = object.__new__(resolve(_FLASH))
    stand_in.seq_lens = batch.seq_lens.clone()
    stand_in.max_seq_len = int(batch.seq_lens_cpu.max())
    stand_in.block_table = batch.block_table_tensor
    stand_in.steps = _Steps(build, batch, metadata)
    return stand_in


def _replace_the_stand_in(call: Call[None]) -> object:
    per_layer, *rest = call.args
    stand_in = next(iter(per_layer.values()), None) if per_layer else None
    if isinstance(steps := getattr(stand_in, "steps", None), _Steps):
        call.args = dict.fromkeys(per_layer, steps.advance(stand_in)), *rest
    return call.proceed()


PATCH = Patch(
    name="later-draft-steps",
    gives="more than one speculative token on attention backends other than FlashAttention",
    without_it=Harm.CRASH,
    needed_by=drafts_several,
    gap=Gap(
        "<0.11.0",
        Contains(DRAFTING.where, "attn_metadata.seq_lens += 1"),
        fix=Contains(DRAFTING.where, "common_attn_metadata.max_query_len = 1"),
    ),
    hooks=(
        Hook(_FLASH),
        DRAFTING.planned.on(_give_a_stand_in),
        Wrap(f"{PROPOSER_MODULE}:set_forward_context", _replace_the_stand_in),
        OF_PROPOSER,
    ),
    upstream=fixed_file("0.11.0", "v1/spec_decode/eagle.py"),
)
