"""The engine around the drafter, whatever the method: the target's caches, its ranks, its sleep."""

from . import connector, idle_rank, in_process, latent, recurrent, sleep, window_blocks

PATCHES = (
    *(in_process.PATCH, *latent.PATCHES, *recurrent.PATCHES, window_blocks.PATCH),
    *(connector.PATCH, idle_rank.PATCH, sleep.PATCH),
)
