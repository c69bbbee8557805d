"""Which of the target's hidden states an EAGLE-3 head was trained on.

The result counts boundaries, as vLLM does: id ``k`` is the residual stream after ``k`` layers.
Several trainers write the index of the layer whose output they took, which is one less.
"""

import re
import reprlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from eagle_patch import EaglePatchError

OVERRIDE = "EAGLE_PATCH_AUX_LAYERS"

_READ_BY_VLLM = "eagle_aux_hidden_state_layer_ids"
_NESTED = "eagle_config.eagle_aux_hidden_state_layer_ids"
#: Keys in order of precedence, with what to add to their ids. None: it depends on the trainer.
_KEYS: dict[str, int | None] = {
    _READ_BY_VLLM: 0,
    "aux_hidden_state_layer_ids": 0,  # speculators
    _NESTED: None,
    "aux_hidden_states_layer_ids": 1,  # AngelSlim
    "dflash_config.target_layer_ids": 1,
    "dspark_target_layer_ids": 1,
    "target_layer_ids": 1,
    "dflash_config.layer_ids": 0,
    "eagle_config.layer_ids": 0,
}


class AuxLayersError(EaglePatchError):
    """The ids are not a list of distinct integers within the target."""

    code = "bad-aux-layers"

    def __init__(self, message: str, in_override: bool) -> None:
        super().__init__(message)
        #: Whether the user typed the fault, or the checkpoint has it.
        self.in_override = in_override


@dataclass(frozen=True)
class AuxLayers:
    #: In layer order, which is how the states are joined. Empty if the head takes none.
    ids: tuple[int, ...]
    #: The key or variable that named them; None for the model's default.
    source: str | None
    why: str
    #: True if the config does not settle which way the ids count.
    inferred: bool = False
    #: The other reading of inferred ids, if it lies within the target.
    alternative: tuple[int, ...] | None = None

    def __str__(self) -> str:
        text = f"{list(self.ids)}: {self.why}"
        if self.alternative:
            other = ",".join(map(str, self.alternative))
            text += f". If few drafts are accepted, try {OVERRIDE}={other}"
        return text


def default_ids(num_layers: int) -> tuple[int, ...]:
    return 2, num_layers // 2, num_layers - 3


def resolve(config: Mapping[str, Any], num_layers: int, override: str | None = None) -> AuxLayers:
    """The aux ids for a head's ``config`` on a target of ``num_layers`` layers."""
    if False in (
        _get(config, "eagle_config.use_aux_hidden_state"),
        config.get("use_aux_hidden_state"),
    ):
        if override and override.strip():
            raise AuxLayersError(
                f"This head has use_aux_hidden_state: false. Unset {OVERRIDE}.", True
            )
        return AuxLayers((), "use_aux_hidden_state", "the head takes only the final hidden state")
    if override and override.strip():
        ids = _checked(parse_override(override), 0, num_layers, OVERRIDE)
        return AuxLayers(ids, OVERRIDE, f"set by {OVERRIDE}")
    for key, shift in _KEYS.items():
        written = _get(config, key)
        if written in (None, []):
            continue
        if shift is None:
            return _resolve_nested(written, config, num_layers)
        if key == "dspark_target_layer_ids" and config.get("model_type") == "deepseek_v41":
            shift = 0
        why = f"{key} {written} counts layer outputs, so 1 is added" if shift else f"from {key}"
        return AuxLayers(_checked(written, shift, num_layers, key), key, why)
    ids = _checked(list(default_ids(num_layers)), 0, num_layers, "vLLM's default")
    return AuxLayers(ids, None, "the config names no layers, so these are vLLM's default")


def resolve_or_default(
    config: Mapping[str, Any], num_layers: int, override: str | None = None
) -> AuxLayers:
    """The ids may be left over from another head. vLLM runs it, if they are in a key it skips."""
    try:
        return resolve(config, num_layers, override)
    except AuxLayersError as error:
        if error.in_override or config.get(_READ_BY_VLLM):
            raise
        why = f"{str(error).partition('. ')[0]}, so these are vLLM's default"
        return replace(
            resolve({}, num_layers),
            source=_READ_BY_VLLM,
            why=why[0].lower() + why[1:],
            inferred=True,
        )


def parse_override(text: str) -> list[int]:
    """Read ``2,30,58``, ``2, 30, 58``, ``[2,30,58]`` or ``2 30 58``."""
    items = re.split(r"\s*,\s*|\s+", text.strip().strip("\"'").strip("[]()").strip(" ,"))
    if not all(re.fullmatch(r"-?[0-9]{1,6}", item) for item in items):
        raise AuxLayersError(
            f"{OVERRIDE}={text!r} is not a list of integers, such as 2,30,58.", True
        )
    return [int(item) for item in items]


def _resolve_nested(written: Any, config: Mapping[str, Any], num_layers: int) -> AuxLayers:
    """SpecForge, ModelOpt and TorchSpec count layer outputs here, but some exports add the 1."""
    ids = _integers(written, _NESTED)
    defaults = sorted(default_ids(num_layers))
    if [i + 1 for i in ids] == defaults:
        shift, inferred, reading = 1, False, "is the trainers' default, which counts layer outputs"
    elif ids == defaults:
        shift, inferred, reading = 0, True, "is vLLM's default, so it is taken as it is"
    elif num_layers in ids:
        shift, inferred, reading = 0, False, f"has {num_layers}, so it cannot count layer outputs"
    elif "_torchspec_version" in config and config.get("model_type") == "kimi_k2":
        shift, inferred, reading = 0, True, "is from TorchSpec's Kimi export, which adds the 1"
    else:
        shift, inferred, reading = 1, True, "is assumed to count layer outputs, so 1 is added"
    other = tuple(i + 1 - shift for i in ids)
    possible = inferred and other[0] >= 0 and other[-1] <= num_layers
    return AuxLayers(
        _checked(written, shift, num_layers, _NESTED),
        _NESTED,
        f"{_NESTED} {written} {reading}",
        inferred,
        other if possible else None,
    )


def _get(config: Any, dotted: str) -> Any:
    for key in dotted.split("."):
        config = config.get(key) if isinstance(config, Mapping) else None
    return config


def _integers(written: Any, source: str) -> list[int]:
    if not isinstance(written, list | tuple) or any(type(i) is not int for i in written):
        raise _error(source, written, "are not a list of integers")
    return sorted(written)


def _checked(written: Any, shift: int, num_layers: int, source: str) -> tuple[int, ...]:
    ids = tuple(i + shift for i in _integers(written, source))
    if ids[0] < 0 or ids[-1] > num_layers:
        allowed = f"{-shift} to {num_layers - shift} for a target of {num_layers} layers"
        raise _error(source, written, f"are out of range ({allowed})")
    if len(set(ids)) < len(ids):
        raise _error(source, written, "repeat a layer")
    return ids


def _error(source: str, written: Any, fault: str) -> AuxLayersError:
    fix = "Correct it" if source == OVERRIDE else f"Name the right ones in {OVERRIDE}"
    return AuxLayersError(
        f"The aux layer ids {reprlib.repr(written)} from {source} {fault}. "
        f"{fix}, and check that the head was trained for this target.",
        in_override=source == OVERRIDE,
    )
