"""The members of vLLM's ``SupportsEagle3``, under every name that a release asks for."""

from functools import partial
from typing import Any

from eagle_patch.checkpoints.aux_layers import default_ids
from eagle_patch.targets.capture import capture
from eagle_patch.targets.families import Family
from eagle_patch.targets.model_parts import layers_of

SETTER = "set_aux_hidden_state_layers"
GETTERS = ("get_eagle3_aux_hidden_state_layers", "get_eagle3_default_aux_hidden_state_layers")


def members(family: Family) -> dict[str, object]:
    def get_default_ids(model: Any) -> tuple[int, ...]:
        return default_ids(len(layers_of(model, family)))

    def set_ids(model: Any, layers: tuple[int, ...]) -> None:
        if family.stream:  # or else the probe sets them, once it has found that
            capture(model, family, layers)

    return {
        "supports_eagle3": True,
        "has_own_lm_head": False,
        "has_own_embed_tokens": False,
        SETTER: set_ids,
        **dict.fromkeys(GETTERS, get_default_ids),
    }


def equip(model: Any, family: Family) -> None:
    """Give one instance our capture. Its own, if it has one, is given no ids and does nothing."""
    layers_of(model, family)
    for name, member in members(family).items():
        vars(model)[name] = partial(member, model) if callable(member) else member


def is_equipped(model: Any) -> bool:
    return SETTER in vars(model)
