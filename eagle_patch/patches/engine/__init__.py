"""The engine around the drafter, whatever the method: the target's caches, its ranks, its sleep."""

from . import (
    batch_order,
    capture_inputs,
    connector,
    drafter_sizes,
    group_schedules,
    idle_rank,
    in_process,
    latent,
    padding_slots,
    pending_copies,
    recurrent,
    recurrent_counts,
    recurrent_prefixes,
    recurrent_unmended,
    scheduled_drafts,
    sleep,
    window_blocks,
)

PATCHES = (
    *recurrent_unmended.PATCHES,
    *(in_process.PATCH, *scheduled_drafts.PATCHES, *drafter_sizes.PATCHES, *latent.PATCHES),
    *(*recurrent.PATCHES, *recurrent_counts.PATCHES, recurrent_prefixes.PATCH),
    window_blocks.PATCH,
    *(connector.PATCH, idle_rank.PATCH, sleep.PATCH, *pending_copies.PATCHES, capture_inputs.PATCH),
    *(group_schedules.PATCH, batch_order.PATCH, padding_slots.PATCH),
)
