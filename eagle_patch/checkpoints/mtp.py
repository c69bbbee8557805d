"""A target's own layers for multi-token prediction (MTP)."""

from collections.abc import Mapping
from typing import Any

from eagle_patch.checkpoints.files import Files
from eagle_patch.checkpoints.tensors import tensor_names

_COUNTS = "num_nextn_predict_layers", "mtp_num_hidden_layers", "num_mtp_modules", "num_mtp_layers"


def declared_layers(config: Mapping[str, Any]) -> int:
    unsaid = int(config.get("model_type") == "qwen3_next")
    return next((count for count in map(config.get, _COUNTS) if isinstance(count, int)), unsaid)


def has_weights(files: Files, config: Mapping[str, Any]) -> bool:
    """Fine-tunes and quantised copies often keep the config's count, and drop the tensors."""
    after_the_last = f"layers.{config.get('num_hidden_layers')}."
    return any("mtp" in name or after_the_last in name for name in tensor_names(files))
