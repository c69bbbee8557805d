"""Giving targets the hidden states that EAGLE-3 and block heads need."""

from . import allow_list, aux_ids, capture, discovery, image_token, microbatches, wrong_states

PATCHES = (
    *(allow_list.PATCH, *capture.PATCHES, discovery.PATCH, *wrong_states.PATCHES),
    *(aux_ids.FROM_CONFIG, microbatches.PATCH, image_token.PATCH, aux_ids.NO_AUX),
)
