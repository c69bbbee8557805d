"""The tensors that a head with Llama, Qwen2 or Qwen3 layers has, by its config."""

import re
from collections.abc import Iterable, Iterator, Mapping

from eagle_patch.checkpoints.aux_layers import AuxLayers
from eagle_patch.checkpoints.checkpoint import Head
from eagle_patch.checkpoints.tensors import Shape
from eagle_patch.text import some

EXPORT_AGAIN = "Export it again, whole."
#: vLLM's fused layers, which a checkpoint may hold whole, and their parts.
FUSED = {"qkv_proj": ("q_proj", "k_proj", "v_proj"), "gate_up_proj": ("gate_proj", "up_proj")}
_OF_ANY_HEAD = r"embed_tokens\.weight|lm_head\.weight|fc\.(weight|bias)|layers\.\d+\..*_proj\.bias"
_OF_EAGLE3 = (
    r"d2t|t2d|(norm|input_norm|fc_norm\.\d+)\.weight"
    r"|layers\.\d+\.(input_layernorm|self_attn\.[qk]_norm)\.weight|layers\.0\.hidden_norm\.weight"
)
_OF_EAGLE1 = r"layers\.[1-9]\d*\.input_layernorm\.weight"
#: Constants, and parts that only training uses.
_INERT = r".*\.inv_freq|verifier_.*|layers\.\d+\.hidden_norm\.weight"


def is_known(head: Head) -> bool:
    is_plain = head.model_type in ("llama", "qwen2", "qwen3") and not head.is_latent
    return is_plain and head.shapes is not None and not head.is_quantised


def required(head: Head, aux: AuxLayers | None) -> dict[str, Shape]:
    hidden, mlp = head.hidden_size, head.config.get("intermediate_size") or 0
    query, key = head.heads * head.head_size, head.kv_heads * head.head_size
    tensors: dict[str, Shape] = {}
    for i in range(head.num_layers):
        inputs = 2 * hidden if aux and i == 0 else hidden
        layer = {
            "self_attn.q_proj": (query, inputs),
            "self_attn.k_proj": (key, inputs),
            "self_attn.v_proj": (key, inputs),
            "self_attn.o_proj": (hidden, query),
            "mlp.gate_proj": (mlp, hidden),
            "mlp.up_proj": (mlp, hidden),
            "mlp.down_proj": (hidden, mlp),
            "post_attention_layernorm": (hidden,),
        }
        tensors |= {f"layers.{i}.{name}.weight": shape for name, shape in layer.items()}
        if head.has("layers.0.self_attn.q_proj.bias"):
            # vLLM's EAGLE-3 layer has all four biases or none.
            for name in (f"self_attn.{x}_proj" for x in ("qkvo" if aux else "qkv")):
                tensors[f"layers.{i}.{name}.bias"] = layer[name][:1]
    if aux is None:
        tensors["fc.weight"] = hidden, 2 * hidden
    elif aux.ids:
        tensors["fc.weight"] = hidden, *(head.shapes or {}).get("fc.weight", ())[1:]
    return _as_fused_in(head, tensors)


def _as_fused_in(head: Head, tensors: dict[str, Shape]) -> dict[str, Shape]:
    for name in head.shapes or ():
        for fused, parts in FUSED.items():
            names = [name.replace(fused, part) for part in parts]
            if fused in name and tensors.keys() >= {*names}:
                shapes = [tensors.pop(x) for x in names]
                tensors[name] = sum(shape[0] for shape in shapes), *shapes[0][1:]
    return tensors


def differences(head: Head, needed: Iterable[str], expected: Mapping[str, Shape]) -> Iterator[str]:
    shapes = head.shapes or {}
    layers = {found[1] for name in shapes if (found := re.match(r"layers\.(\d+)\.", name))}
    if layers and len(layers) != head.num_layers:
        yield (
            f"num_hidden_layers is {head.num_layers}, but the checkpoint has {len(layers)}. "
            "Is config.json the head's own?"
        )
        return
    if missing := sorted({*needed} - shapes.keys()):
        yield f"The checkpoint lacks {some(missing)}. {EXPORT_AGAIN}"
    if wrong := [name for name, shape in shapes.items() if expected.get(name, shape) != shape]:
        name, others = wrong[0], f", and likewise for {len(wrong) - 1} more" * (len(wrong) > 1)
        written = f"{list(shapes[name])!s:.80}"
        yield f"{name} is {written}; config.json implies {list(expected[name])}{others}."


def spare(head: Head, aux: AuxLayers | None) -> list[str]:
    """Those that are no part of such a head."""
    if not is_known(head):
        return []
    known = re.compile(f"{_OF_ANY_HEAD}|{_OF_EAGLE3 if aux else _OF_EAGLE1}")
    others = (head.shapes or {}).keys() - required(head, aux).keys()
    return sorted(name for name in others if not known.fullmatch(name))


def is_inert(name: str) -> bool:
    return re.fullmatch(_INERT, name) is not None
