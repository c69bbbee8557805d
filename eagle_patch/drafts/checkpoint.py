"""A target and a draft, as far as their configs and tensor headers describe them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from eagle_patch.drafts.files import CheckpointError, Files, locate
from eagle_patch.drafts.tensors import Shape, read_tensors

_SIZES = ("hidden_size", "num_hidden_layers", "num_attention_heads", "vocab_size")


@dataclass(frozen=True)
class Decoder:
    location: str
    config: Mapping[str, Any]

    def __post_init__(self) -> None:
        self._require_sizes(*_SIZES, "num_key_value_heads", "head_dim", "draft_vocab_size")

    def _require_sizes(self, *keys: str) -> None:
        for key in keys:
            value = self.config.get(key)
            if (value is not None or key in _SIZES) and (type(value) is not int or value < 0):
                found = f"is {value!r}, not a size" if key in self.config else "is missing"
                raise CheckpointError(f"{self.location}/config.json: {key} {found}.")

    @property
    def architectures(self) -> tuple[str, ...]:
        names = self.config.get("architectures")
        return tuple(map(str, names)) if isinstance(names, list | tuple) else ()

    @property
    def model_type(self) -> str:
        return str(self.config.get("model_type", ""))

    @property
    def is_multimodal(self) -> bool:
        """If so, all but ``architectures`` describes its language model."""
        return "text_config" in self.config

    @property
    def num_layers(self) -> int:
        return int(self.config["num_hidden_layers"])

    @property
    def hidden_size(self) -> int:
        return int(self.config["hidden_size"])

    @property
    def vocab_size(self) -> int:
        return int(self.config["vocab_size"])

    @property
    def heads(self) -> int:
        return int(self.config["num_attention_heads"])

    @property
    def kv_heads(self) -> int:
        return int(self.config.get("num_key_value_heads") or self.heads)

    @property
    def head_size(self) -> int:
        return int(self.config.get("head_dim") or self.hidden_size // max(self.heads, 1))

    @property
    def is_latent(self) -> bool:
        """Whether its attention is multi-head latent attention (MLA)."""
        return bool(self.config.get("kv_lora_rank"))

    @property
    def is_quantised(self) -> bool:
        return bool(self.config.get("quantization_config"))


@dataclass(frozen=True)
class Draft(Decoder):
    #: By canonical name (``layers.0``, not ``midlayer``). None if the weights were not seen.
    shapes: Mapping[str, Shape] | None = None
    #: The lowest and highest target token that ``d2t`` maps to.
    mapped_range: tuple[int, int] | None = None
    #: The trainer or exporter whose conventions it follows.
    layout: str = "unknown"

    def __post_init__(self) -> None:
        super().__post_init__()
        # Only of a draft: some targets have a list here, with one size per layer.
        self._require_sizes("intermediate_size", "max_position_embeddings")

    def has(self, tensor: str) -> bool:
        return tensor in (self.shapes or ())

    @property
    def method(self) -> str | None:
        """vLLM's name for what this is. None if it does not look like a draft head."""
        names = " ".join((*self.architectures, str(self.config.get("speculators_model_type"))))
        for method in ("dspark", "dflash", "eagle3"):
            if method in names.lower():
                return method
        if self.has("layers.0.hidden_norm.weight") or "draft_vocab_size" in self.config:
            return "eagle" if self._takes_embedding_in_fc else "eagle3"
        has_fc = any(name.startswith("fc.") for name in self.shapes or ())
        return "eagle" if has_fc or "eagle" in names.lower() else None

    @property
    def _takes_embedding_in_fc(self) -> bool:
        query = (self.shapes or {}).get("layers.0.self_attn.q_proj.weight", ())
        return query[1:] == (self.hidden_size,) and not self.is_quantised

    @property
    def draft_vocab_size(self) -> int:
        if not self.is_quantised and (head := (self.shapes or {}).get("lm_head.weight")):
            return head[0]
        return int(self.config.get("draft_vocab_size") or self.vocab_size)

    def option(self, key: str, tensor: str | None = None) -> bool:
        """An architectural switch. Where it adds a ``tensor``, the weights outrank the config."""
        if tensor and self.shapes is not None:
            return self.has(tensor)
        nested = self.config.get("eagle_config")
        return bool((nested if isinstance(nested, dict) else {}).get(key, self.config.get(key)))


def read_pair(target: str, draft: str) -> tuple[Decoder, Draft]:
    """Of the target, only the config is read."""
    config = locate(target).read_json("config.json")
    files = locate(draft)
    head = read_draft(files)
    if head.shapes is None:
        raise no_weights(head)
    if head.method is None:
        raise not_a_head(head)
    return Decoder(target, _flattened(config)), head


def no_weights(draft: Draft) -> CheckpointError:
    return CheckpointError(
        f"{draft.location}: has no .safetensors or .bin file. Download it again."
    )


def not_a_head(draft: Draft) -> CheckpointError:
    return CheckpointError(
        f"{draft.location}: not an EAGLE head ({draft.num_layers} layers and no fc.weight). "
        "Are the target and the draft swapped?"
    )


def read_draft(files: Files) -> Draft:
    config = files.read_json("config.json")
    tensors = read_tensors(files)
    if tensors is None:
        return describe_draft(files.location, config)
    mapped = [i + offset for i, offset in enumerate(tensors.d2t or ())]
    return Draft(
        files.location,
        _flattened(config),
        {canonical_name(name): shape for name, shape in tensors.shapes.items()},
        (min(mapped), max(mapped)) if mapped else None,
        _layout(config),
    )


def describe_draft(location: str, config: Mapping[str, Any]) -> Draft:
    return Draft(location, _flattened(config), layout=_layout(config))


def canonical_name(tensor: str) -> str:
    return tensor.removeprefix("model.").replace("midlayer.", "layers.0.")


def _flattened(config: Mapping[str, Any]) -> dict[str, Any]:
    """speculators' heads and multimodal models keep the decoder's sizes one level down."""
    layer = config.get("transformer_layer_config") or config.get("text_config")
    if not isinstance(layer, dict):
        return dict(config)
    # The architecture is the whole checkpoint's; all else is the decoder's.
    return {"num_hidden_layers": 1, **config, **layer, "architectures": config.get("architectures")}


def _layout(config: Mapping[str, Any]) -> str:
    names = str(config.get("architectures"))
    marks = {
        "speculators": "speculators_model_type" in config,
        "TorchSpec": "_torchspec_version" in config,
        "ModelOpt": "use_last_layernorm" in str(config.get("eagle_config")),
        "AngelSlim": "target_model_type" in config or "aux_hidden_states_layer_ids" in config,
        "DeepSpec": "Qwen3Eagle3Model" in names,
        "SpecForge": "LlamaForCausalLMEagle3" in names,
    }
    return next((layout for layout, found in marks.items() if found), "EAGLE")
