"""Whether a draft's tensors fit its own config and its target."""

from collections.abc import Iterator

from eagle_patch.drafts.aux_layers import OVERRIDE, AuxLayers
from eagle_patch.drafts.checkpoint import Decoder, Draft
from eagle_patch.drafts.kinds import QWEN2_EAGLE1
from eagle_patch.drafts.tensors import Shape

ASPECTS = ("sizes", "vocabulary", "d2t")
#: Releases of one model pad the same vocabulary differently.
_PADDING = 0.01
_OTHER_TARGET = "It was trained for another target."


def misfits(target: Decoder, draft: Draft, aux: AuxLayers | None) -> dict[str, list[str]]:
    """What is wrong, by aspect. ``aux`` is None for EAGLE-1."""
    sizes = [*_widths(target, draft, aux), *_layers(draft, aux)]
    found = sizes, list(_vocabulary(target, draft)), list(_d2t(target, draft))
    return dict(zip(ASPECTS, found, strict=True))


def _widths(target: Decoder, draft: Draft, aux: AuxLayers | None) -> Iterator[str]:
    width, own_width = target.hidden_size, draft.hidden_size
    takes_aux = aux is not None and bool(aux.ids)
    expected = (draft.config.get("target_hidden_size") or width) if takes_aux else own_width
    if expected != width:
        yield f"The head takes states of width {expected}, not {width}. {_OTHER_TARGET}"
        return
    if draft.shapes is None:
        return
    for tensor in ("embed_tokens.weight", "lm_head.weight"):
        if own_width != width and not draft.has(tensor) and not draft.is_quantised:
            yield (
                f"The head is {own_width} wide and has no {tensor}, so it needs the target's, "
                f"which is {width} wide. {_OTHER_TARGET}"
            )
            return
    fc = draft.shapes.get("fc.weight", ())
    if (
        aux
        and takes_aux
        and len(fc) == 2
        and fc[1] != len(aux.ids) * width
        and not draft.is_quantised
    ):
        count, odd = divmod(fc[1], width)
        advice = _OTHER_TARGET if odd else f"Name the {count} it was trained on in {OVERRIDE}."
        yield f"fc.weight takes {fc[1]} inputs, not {len(aux.ids)} states of {width}. {advice}"


def _layers(draft: Draft, aux: AuxLayers | None) -> Iterator[str]:
    """Compare the tensors of a plain Llama or Qwen2 layer with what its config makes vLLM build."""
    is_plain = draft.model_type in ("llama", "qwen2") and not draft.is_quantised
    if draft.shapes is None or not is_plain or (aux is None and not QWEN2_EAGLE1.recognises(draft)):
        return
    required, optional = _expected(draft, aux)
    if missing := sorted(required.keys() - draft.shapes.keys()):
        yield f"The checkpoint lacks {', '.join(missing)}. Export it again, whole."
    expected = required | optional
    for name, shape in draft.shapes.items():
        if expected.get(name, shape) != shape:
            yield f"{name} is {list(shape)}; config.json implies {list(expected[name])}."


def _expected(draft: Draft, aux: AuxLayers | None) -> tuple[dict[str, Shape], dict[str, Shape]]:
    hidden, mlp = draft.hidden_size, draft.config.get("intermediate_size", 0)
    query, key = draft.heads * draft.head_size, draft.kv_heads * draft.head_size
    required: dict[str, Shape] = {}
    for i in range(draft.num_layers):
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
        required |= {f"layers.{i}.{name}.weight": shape for name, shape in layer.items()}
        if draft.has("layers.0.self_attn.q_proj.bias"):
            # vLLM's EAGLE-3 layer has all four biases or none.
            for name in "qkvo" if aux else "qkv":
                required[f"layers.{i}.self_attn.{name}_proj.bias"] = layer[
                    f"self_attn.{name}_proj"
                ][:1]
    if aux is None:
        required["fc.weight"] = hidden, 2 * hidden
    elif aux.ids:
        required["fc.weight"] = hidden, *(draft.shapes or {}).get("fc.weight", ())[1:]
    return required, {"embed_tokens.weight": (draft.vocab_size, hidden), "norm.weight": (hidden,)}


def _vocabulary(target: Decoder, draft: Draft) -> Iterator[str]:
    if abs(draft.vocab_size - target.vocab_size) > _PADDING * target.vocab_size:
        yield (
            f"The head's vocabulary has {draft.vocab_size} tokens and the target's "
            f"{target.vocab_size}. {_OTHER_TARGET}"
        )


def _d2t(target: Decoder, draft: Draft) -> Iterator[str]:
    if draft.shapes is None:
        return
    outputs, limit = draft.draft_vocab_size, min(draft.vocab_size, target.vocab_size)
    if outputs < draft.vocab_size:
        for tensor in ("d2t", "lm_head.weight"):
            if not draft.has(tensor) and not (draft.is_quantised and tensor != "d2t"):
                yield (
                    f"The head predicts {outputs} of {draft.vocab_size} tokens but has no "
                    f"{tensor}. Export it again, whole."
                )
        if draft.shapes.get("d2t", (outputs,)) != (outputs,):
            yield f"d2t is {list(draft.shapes['d2t'])}, but the head has {outputs} outputs."
    if draft.mapped_range and (draft.mapped_range[0] < 0 or draft.mapped_range[1] >= limit):
        low, high = draft.mapped_range
        yield (
            f"d2t maps to tokens {low} to {high}, outside the vocabulary of {limit}. "
            "It must hold offsets (target id minus draft id), not ids."
        )
