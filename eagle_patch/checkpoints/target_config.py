"""A target's config as a launch would see it, read without vLLM."""

from collections.abc import Mapping
from typing import Any

from eagle_patch.checkpoints.checkpoint import Decoder
from eagle_patch.checkpoints.files import Files
from eagle_patch.checkpoints.value_types import SIZES

#: Where multimodal models keep their language model's config.
_NESTS = ("text_config", "llm_config", "language_config", "thinker_config", "decoder")


def read_target(files: Files) -> Decoder:
    whole = text = files.read_json("config.json")
    while inner := next((text[key] for key in _NESTS if isinstance(text.get(key), dict)), None):
        text = inner
    if any(text.get(key) is None for key in SIZES):
        text = _by_transformers(text) | {k: v for k, v in text.items() if v is not None}
    nested = {"text_config": text} if any(isinstance(whole.get(x), dict) for x in _NESTS) else {}
    return Decoder(
        files.location, whole | text | nested | {"architectures": whole.get("architectures")}
    )


def _by_transformers(config: Mapping[str, Any]) -> dict[str, Any]:
    """The sizes that a model type leaves to defaults, or has other names for."""
    try:
        from transformers import AutoConfig

        found = AutoConfig.for_model(**config).get_text_config()
    except Exception:  # whatever it makes of the config, a size is then reported as missing
        return {}
    return {key: getattr(found, key, None) for key in (*SIZES, "num_key_value_heads", "head_dim")}
