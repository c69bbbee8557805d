"""Loading heads as their trainers saved them. ``models`` has the torch code that vLLM lacks."""

from . import (
    classes,
    config,
    dummy_load,
    layer_kinds,
    multimodal_positions,
    options,
    quantisation,
    rotary,
    shared_weights,
    tensors,
    text_only,
    vocabulary,
)

PATCHES = (
    *(*classes.PATCHES, *config.PATCHES, *rotary.PATCHES, quantisation.PATCH, *options.PATCHES),
    *(*layer_kinds.PATCHES, *tensors.PATCHES),  # after the options, as they add to those layers
    *(shared_weights.PATCH, text_only.PATCH, multimodal_positions.PATCH),
    *(vocabulary.PATCH, dummy_load.PATCH),
)
