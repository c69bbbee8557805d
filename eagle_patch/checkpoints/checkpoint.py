"""A target and a head, as far as their configs and tensor headers describe them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from eagle_patch.checkpoints import value_types
from eagle_patch.checkpoints.files import CheckpointError, Files, UnreachableError
from eagle_patch.checkpoints.tensors import Shape, read_tensors


@dataclass(frozen=True)
class Decoder:
    location: str
    config: Mapping[str, Any]

    def __post_init__(self) -> None:
        for fault in self._faults():
            raise CheckpointError(f"{self.location}/config.json: {fault}.")

    def _faults(self) -> Iterator[str]:
        yield from (f"{x} is missing" for x in value_types.SIZES if self.config.get(x) is None)
        yield from value_types.faults(self.config, value_types.OF_ANY_MODEL)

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
    def has_mrope(self) -> bool:
        """Whether its rotary embedding has axes for time, height and width."""
        settings = (self.config.get(key) for key in ("rope_scaling", "rope_parameters"))
        return any(isinstance(x, dict) and "mrope_section" in x for x in settings)

    @property
    def is_quantised(self) -> bool:
        return bool(self.config.get("quantization_config"))


@dataclass(frozen=True)
class Head(Decoder):
    #: By canonical name (``layers.0``, not ``midlayer``). None if the weights were not seen.
    shapes: Mapping[str, Shape] | None = None
    #: The lowest and highest target token that ``d2t`` maps to.
    mapped_range: tuple[int, int] | None = None
    #: The trainer or exporter whose conventions it follows.
    layout: str = "unknown"
    #: Whether its layer is saved as ``midlayer``, as the EAGLE authors' code and its heirs do.
    has_midlayer: bool = False
    #: Whether its tensors' names begin with ``model.``, as a whole model's do.
    has_prefix: bool = False
    #: As it was written, if ``config`` has had to be tidied.
    untidy_config: Mapping[str, Any] | None = None

    def _faults(self) -> Iterator[str]:
        yield from super()._faults()
        yield from value_types.faults(self.config, value_types.OF_A_HEAD)

    def is_described_by(self, written: Mapping[str, Any]) -> bool:
        return value_types.tidied(_flattened(written)).items() <= self.config.items()

    @property
    def windows(self) -> list[bool]:
        """For each layer, whether it attends only within ``sliding_window``."""
        kinds = self.config.get("layer_types") if self.config.get("sliding_window") else None
        return [kind == "sliding_attention" for kind in (kinds or [])[: self.num_layers]]

    @property
    def has_qk_norms(self) -> bool:
        """As a Qwen3 layer has."""
        if self.shapes is None:
            return self.model_type == "qwen3" and self.layout in ("speculators", "DeepSpec")
        return self.has("layers.0.self_attn.q_norm.weight")

    def has(self, tensor: str) -> bool:
        return tensor in (self.shapes or ())

    @property
    def method(self) -> str | None:
        """vLLM's name for what this is. None if it does not look like a head."""
        names = " ".join((*self.architectures, str(self.config.get("speculators_model_type"))))
        for method in ("dspark", "dflash", "eagle3"):
            if method in names.lower():
                return method
        if "dflash_config" in self.config:
            return "dflash"
        if self.has("layers.0.hidden_norm.weight") or "draft_vocab_size" in self.config:
            return "eagle" if self._takes_embedding_in_fc else "eagle3"
        has_fc = any(name.startswith("fc.") for name in self.shapes or ())
        return "eagle" if has_fc or "eagle" in names.lower() else None

    @property
    def _takes_embedding_in_fc(self) -> bool:
        inputs = (f"layers.0.self_attn.{name}_proj.weight" for name in ("q", "qkv"))
        query = next(filter(None, map((self.shapes or {}).get, inputs)), ())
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


@dataclass(frozen=True)
class Unchecked(Head):
    """For a launch whose drafter is vLLM's affair. Nothing in a config may then stop it."""

    def _faults(self) -> Iterator[str]:
        return iter(())


def no_weights(head: Head) -> CheckpointError:
    return CheckpointError(f"{head.location}: has no .safetensors or .bin file. Download it again.")


def not_a_head(head: Head) -> CheckpointError:
    return CheckpointError(
        f"{head.location}: not an EAGLE head ({head.num_layers} layers and no fc.weight). "
        "Are the target and the head swapped?"
    )


def read_head(files: Files, load_format: str = "auto") -> Head:
    config = files.read_json("config.json")
    try:
        tensors = read_tensors(files, load_format)
    except UnreachableError:
        tensors = None
    if "hf_quant_config.json" in files.names:  # where ModelOpt used to keep these
        config.setdefault("quantization_config", {"quant_method": "modelopt"})
    if "mask_embedding.pt" in files.names:  # of a block head
        config["mask_embedding.pt"] = True
    if tensors is None:
        return describe_head(files.location, config)
    mapped = [i + offset for i, offset in enumerate(tensors.d2t or ())]
    has_midlayer = any("midlayer." in name for name in tensors.shapes)
    return replace(
        describe_head(files.location, config),
        shapes={canonical_name(name): shape for name, shape in tensors.shapes.items()},
        mapped_range=(min(mapped), max(mapped)) if mapped else None,
        layout=_layout(config, has_midlayer),
        has_midlayer=has_midlayer,
        has_prefix=any(name.startswith("model.") for name in tensors.shapes),
    )


def describe_head(location: str, config: Mapping[str, Any]) -> Head:
    tidy = value_types.tidied(flat := _flattened(config))
    untidy = flat if repr(flat) != repr(tidy) else None  # 256.0 equals 256
    return Head(location, tidy, layout=_layout(config), untidy_config=untidy)


def canonical_name(tensor: str) -> str:
    return tensor.removeprefix("model.").replace("midlayer.", "layers.0.")


def unwrapped(config: Mapping[str, Any]) -> Mapping[str, Any]:
    """vLLM's own form for an EAGLE head's config has the decoder's under ``model``."""
    match config:
        case {"model_type": "eagle", "model": dict(decoder)}:
            own = {k: v for k, v in config.items() if k != "model_type" and v is not None}
            return decoder | own
    return config


def _flattened(config: Mapping[str, Any]) -> dict[str, Any]:
    """speculators' heads and multimodal ones keep the decoder's sizes one level down."""
    config = unwrapped(config)
    layer = config.get("transformer_layer_config") or config.get("text_config")
    if not isinstance(layer, dict):
        return dict(config)
    # The architecture is the whole checkpoint's; all else is the decoder's.
    return {"num_hidden_layers": 1, **config, **layer, "architectures": config.get("architectures")}


def _layout(config: Mapping[str, Any], has_midlayer: bool = False) -> str:
    names = str(config.get("architectures"))
    marks = {
        "speculators": "speculators_model_type" in config,
        "TorchSpec": "_torchspec_version" in config,
        "ModelOpt": "use_last_layernorm" in str(config.get("eagle_config")),
        "AngelSlim": ("target_model_type" in config and "LlamaForCausalLMEagle3" not in names)
        or "aux_hidden_states_layer_ids" in config
        or (has_midlayer and "Eagle3LlamaForCausalLM" in names),
        "DeepSpec": "Qwen3Eagle3Model" in names,
        "SpecForge": "LlamaForCausalLMEagle3" in names,
    }
    return next((layout for layout, found in marks.items() if found), "EAGLE")
