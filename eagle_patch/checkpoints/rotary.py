"""A head's rotary settings, wherever its version of Transformers wrote them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

DEFAULT_BASE = 10000.0


@dataclass(frozen=True)
class Rotary:
    base: float = DEFAULT_BASE
    #: What ``rope_scaling`` holds, with its kind as ``rope_type``. Empty for the plain kind.
    scaling: Mapping[str, Any] = field(default_factory=dict)
    #: The share of each attention head that is rotated.
    share: float | None = None

    @classmethod
    def read(cls, config: Mapping[str, Any]) -> "Rotary":
        """As Transformers 5 does, which the trainers run on."""
        parameters = dict(config.get("rope_parameters") or {})
        layer_type = next(iter(config.get("layer_types") or ()), "full_attention")
        parameters = parameters.get(layer_type) or parameters
        scaling = dict(config.get("rope_scaling") or parameters)
        base, share = (
            scaling.pop(key, None) or parameters.get(key) or config.get(key)
            for key in ("rope_theta", "partial_rotary_factor")
        )
        legacy_kind = scaling.pop("type", None)
        kind = scaling["rope_type"] = scaling.get("rope_type") or legacy_kind or "default"
        if kind == "yarn":
            trained_length = config.get("max_position_embeddings")
            scaling.setdefault("original_max_position_embeddings", trained_length)
        is_plain = kind == "default" and "mrope_section" not in scaling
        given = {} if is_plain else {k: v for k, v in scaling.items() if v is not None}
        return cls(base or DEFAULT_BASE, given, share)

    def write(self, config: dict[str, Any]) -> None:
        """In the keys that every version reads."""
        config.pop("rope_parameters", None)
        config.update(rope_theta=self.base, rope_scaling=dict(self.scaling) or None)
        if self.share:
            config["partial_rotary_factor"] = self.share

    @property
    def kind(self) -> str:
        return str(self.scaling.get("rope_type", "default"))

    @property
    def yarn_length(self) -> float:
        """How many positions vLLM's table has, if the kind is YaRN."""
        length = self.scaling.get("original_max_position_embeddings", math.inf)
        return length * self.scaling.get("factor", 1) if self.kind == "yarn" else math.inf

    @property
    def yarn_correction(self) -> float:
        """What YaRN multiplies queries and keys by, over what ``factor`` alone would make it."""
        if self.kind != "yarn":
            return 1

        def scale(weight: float) -> float:
            return 1 + 0.1 * weight * math.log(max(self.scaling.get("factor", 1), 1))

        if given := self.scaling.get("attention_factor"):
            return float(given / scale(1))
        weight, of_all = self.scaling.get("mscale"), self.scaling.get("mscale_all_dim")
        return scale(weight) / scale(of_all) / scale(1) if weight and of_all else 1
