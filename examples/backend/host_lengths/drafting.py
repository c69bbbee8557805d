"""The draft's metadata. The builder knows only the target's lengths, which are wrong for it."""

from typing import Any

from eagle_patch.backends import DraftBackend, Step
from host_lengths.attention import State


class HostDraftBackend(DraftBackend):
    def build(self, step: Step) -> Any:
        metadata = step.build()
        if metadata is not None:  # None in a dummy run that skips attention
            metadata.state = State.DECODE_ONLY if step.index else State.MIXED
            metadata.seq_lens_cpu = step.seq_lens_cpu
            metadata.query_start_loc_cpu = step.batch.query_start_loc_cpu
        return metadata
