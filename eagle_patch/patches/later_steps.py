"""vLLM 0.10 drafts its later tokens by editing FlashAttention's metadata, and refuses any other.

The proposer is given FlashAttention metadata to edit. Before each step, the backend's own is built
from what it holds.
"""

import copy
from typing import Any

from eagle_patch.patches import manifest
from eagle_patch.patches.launch import drafts_several
from eagle_patch.patches.v1_proposer import MODULE, PROPOSER, intercept_builds
from eagle_patch.patching.hooks import Hook, Wrap, mentions, resolve
from eagle_patch.patching.patch import Patch

_FLASH = f"{MODULE}:FlashAttentionMetadata"


class _Steps:
    """Yields the backend's metadata for each draft step in turn."""

    def __init__(self, build: Any, common: Any, first: Any) -> None:
        self._build, self._common, self._first = build, common, first
        self._index = -1

    def advance(self, edited: Any) -> Any:
        import torch

        self._index += 1
        if self._index == 0:
            return self._first
        common = copy.copy(self._common)
        for field in ("num_actual_tokens", "max_query_len", "max_seq_len"):
            setattr(common, field, getattr(edited, field))
        for field in ("query_start_loc", "seq_lens", "slot_mapping"):
            setattr(common, field, getattr(edited, field))
        common.query_start_loc_cpu = torch.arange(common.num_reqs + 1, dtype=torch.int32)
        lengths = common.seq_lens_cpu + self._index
        # As the proposer does on the device, for requests that have reached the length limit.
        common.seq_lens_cpu = lengths.masked_fill(lengths > edited.max_seq_len, 1)
        common.num_computed_tokens_cpu = common.seq_lens_cpu - 1
        return self._build(common, self._index)


def _propose(wrapped: Any, proposer: Any, args: Any, kwargs: Any) -> Any:
    launch = manifest.launch_of(proposer.vllm_config)
    if not (launch and drafts_several(launch)):
        return wrapped(*args, **kwargs)
    with intercept_builds(proposer, _build_stand_in):
        return wrapped(*args, **kwargs)


def _build_stand_in(build: Any, common: Any, draft_index: int) -> Any:
    metadata = build(common, draft_index)
    if type(metadata).__name__ in _EDITABLE:
        return metadata
    stand_in = object.__new__(resolve(_FLASH))
    stand_in.seq_lens = common.seq_lens.clone()
    stand_in.max_seq_len = int(common.seq_lens_cpu.max())
    stand_in.block_table = common.block_table_tensor
    stand_in.steps = _Steps(build, common, metadata)
    return stand_in


#: What the proposer copes with by itself.
_EDITABLE = ("FlashAttentionMetadata", "TreeAttentionMetadata")


def _set_forward_context(wrapped: Any, instance: Any, args: Any, kwargs: Any) -> Any:
    per_layer, *rest = args
    stand_in = next(iter(per_layer.values()), None) if per_layer else None
    if isinstance(steps := getattr(stand_in, "steps", None), _Steps):
        per_layer = dict.fromkeys(per_layer, steps.advance(stand_in))
    return wrapped(per_layer, *rest, **kwargs)


PATCH = Patch(
    name="later-draft-steps",
    gives="more than one speculative token on attention backends other than FlashAttention",
    hooks=(
        Hook(_FLASH),
        Wrap(f"{PROPOSER}.propose", _propose),
        Wrap(f"{MODULE}:set_forward_context", _set_forward_context),
    ),
    needed_by=drafts_several,
    until="0.11.0",
    has_gap=lambda: mentions(f"{PROPOSER}.propose", " attn_metadata.seq_lens += 1"),
)
