"""The members of vLLM's ``SupportsEagle3``, under every name that a release asks for."""

from typing import Any

from eagle_patch.targets.capture import capture, layers_of


def default_ids(num_layers: int) -> tuple[int, ...]:
    return 2, num_layers // 2, num_layers - 3


def _get_default_ids(model: Any) -> tuple[int, ...]:
    return default_ids(len(layers_of(model)))


def _set_ids(model: Any, layers: tuple[int, ...]) -> None:
    capture(model, layers)


GETTERS = ("get_eagle3_aux_hidden_state_layers", "get_eagle3_default_aux_hidden_state_layers")
MEMBERS: dict[str, object] = {
    "supports_eagle3": True,
    "has_own_lm_head": False,
    "has_own_embed_tokens": False,
    "set_aux_hidden_state_layers": _set_ids,
    **dict.fromkeys(GETTERS, _get_default_ids),
}
