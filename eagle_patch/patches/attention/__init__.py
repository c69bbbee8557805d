"""The head's KV cache and attention backend, beside the target's."""

from . import (
    block_size,
    cache_groups,
    flashinfer_graphs,
    latent_target,
    own_builder,
    side_cache,
    target_window,
)

PATCHES = (
    *(cache_groups.PATCH, cache_groups.MIXED_HEAD, cache_groups.UNEVEN_BLOCKS),
    *(side_cache.PATCH, target_window.PATCH),
    *(latent_target.OWN_CACHE, latent_target.SLIDING_WINDOW),
    # First, so that it sees the platform's choice once the next has dropped a forced MLA backend.
    block_size.PATCH,
    *(latent_target.OWN_SETTINGS, own_builder.OWN_BUILDER, own_builder.OWN_GROUP),
    *(flashinfer_graphs.MIXED_CACHE, flashinfer_graphs.GRAPH_LIMIT),
)
