"""Loading heads as their trainers saved them. ``models`` has the torch code that vLLM lacks."""

from eagle_patch.launch import Patch, Subject
from eagle_patch.launch.plan import about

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


def _of_eagle(*records: Patch) -> tuple[Patch, ...]:
    """They change vLLM's models for heads, or what it reads. A block head has its own of both."""
    return about(Subject.HEADS, *records, only=lambda launch: launch.method.is_eagle)


PATCHES = (
    *_of_eagle(*classes.PATCHES, *config.PATCHES, rotary.SETTINGS, rotary.LATENT_PLAIN),
    *(rotary.YARN_SCALE, rotary.YARN_TRUNCATE, rotary.TABLE, rotary.YARN_TABLE),
    # The last two after the options, as they add to those layers.
    *_of_eagle(quantisation.PATCH, *options.PATCHES, *layer_kinds.PATCHES, *tensors.PATCHES),
    *(shared_weights.PATCH, text_only.PATCH, multimodal_positions.PATCH),
    *(*_of_eagle(vocabulary.PATCH), dummy_load.PATCH),
)
