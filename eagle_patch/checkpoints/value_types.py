"""Whether the values in a config have the types that their keys need."""

import math
import reprlib
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

#: Far more than any model has, and few enough to count through.
_MOST_LAYERS = 10_000


class _Kind(NamedTuple):
    name: str
    fits: Callable[[Any], bool]


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and type(value) is not bool and 0 <= value < math.inf


_SIZE = _Kind("a size", lambda x: _is_number(x) and x == int(x))
_NUMBER = _Kind("a number", _is_number)
_SWITCH = _Kind("true or false", lambda x: x in (True, False))
_OBJECT = _Kind("a JSON object", lambda x: isinstance(x, Mapping))
_NAMES = _Kind("a list of names", lambda x: type(x) is list and {*map(type, x)} <= {str})

SIZES = ("hidden_size", "num_hidden_layers", "num_attention_heads", "vocab_size")
OF_ANY_MODEL = {
    **dict.fromkeys((*SIZES, "num_key_value_heads", "head_dim", "draft_vocab_size"), _SIZE),
    "num_hidden_layers": _Kind("a number of layers", lambda x: _SIZE.fits(x) and x <= _MOST_LAYERS),
}
#: Targets vary more: some have a list of sizes, with one for each layer.
OF_A_HEAD = {
    **dict.fromkeys(("intermediate_size", "max_position_embeddings", "sliding_window"), _SIZE),
    **dict.fromkeys(("target_hidden_size", "kv_lora_rank", "q_lora_rank"), _SIZE),
    **dict.fromkeys(("rms_norm_eps", "rope_theta", "partial_rotary_factor"), _NUMBER),
    **dict.fromkeys(("norm_output", "norm_before_residual", "norm_before_fc", "fc_norm"), _SWITCH),
    **dict.fromkeys(("eagle_config", "dflash_config", "rope_scaling", "rope_parameters"), _OBJECT),
    **dict.fromkeys(("architectures", "layer_types"), _NAMES),
}
_OF_ROTARY_SETTINGS = {
    **dict.fromkeys(("rope_theta", "factor", "original_max_position_embeddings"), _NUMBER),
    **dict.fromkeys(("mscale", "mscale_all_dim", "attention_factor", "attn_factor"), _NUMBER),
    **dict.fromkeys(("beta_fast", "beta_slow", "partial_rotary_factor"), _NUMBER),
    **dict.fromkeys(("full_attention", "sliding_attention"), _OBJECT),
}


#: vLLM runs a head whatever these hold.
_DISPENSABLE = (
    *("sliding_window", "kv_lora_rank", "q_lora_rank", "dflash_config"),
    *("norm_output", "norm_before_residual", "norm_before_fc", "fc_norm"),
)


def tidied(config: Mapping[str, Any]) -> dict[str, Any]:
    """With 256 for a size of 256.0, and without the values that mean nothing and can be spared."""
    tidy = dict(config)
    for key, kind in (OF_ANY_MODEL | OF_A_HEAD).items():
        if (value := config.get(key)) is None:
            continue
        if not kind.fits(value) and key in _DISPENSABLE:
            del tidy[key]
        elif kind is not _NUMBER and isinstance(value, float) and kind.fits(value):
            tidy[key] = int(value)
    return tidy


def faults(config: Mapping[str, Any], kinds: Mapping[str, _Kind]) -> Iterator[str]:
    """A value may be null, which stands for the default."""
    for key, kind in kinds.items():
        if (value := config.get(key)) is None:
            continue
        if not kind.fits(value):
            yield f"{key} is {reprlib.repr(value)}, not {kind.name}"
        elif kind is _OBJECT and key not in ("eagle_config", "dflash_config"):
            yield from (f"{key}.{fault}" for fault in faults(value, _OF_ROTARY_SETTINGS))
