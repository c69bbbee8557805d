"""Whether a draft's tensors fit its own config and its target.

A misfit is what vLLM would fail on, or a tensor that the head lacks. Anything less is a caution.
"""

import re
from collections.abc import Iterator

from eagle_patch.drafts import layer_tensors
from eagle_patch.drafts.aux_layers import OVERRIDE, AuxLayers, default_ids
from eagle_patch.drafts.checkpoint import Decoder, Draft
from eagle_patch.drafts.kinds import is_qwen2_eagle1
from eagle_patch.text import some

ASPECTS = ("sizes", "vocabulary", "d2t")
#: Releases of one model pad the same vocabulary differently.
_PADDING, _MOST_PADDING = 0.01, 0.1
_OTHER_TARGET = "It was trained for another target."
_EXPORT_AGAIN = "Export it again, whole."
#: Each changes what the head computes, and no class of vLLM's or ours reads it.
_NOT_HONOURED = {
    "use_mtp_layernorm": (None, False),
    "parallel_draft_step": (None, 1),
    "use_input_layernorm_in_first_layer": (None, True),
}


def misfits(target: Decoder, draft: Draft, aux: AuxLayers | None) -> dict[str, list[str]]:
    """What is wrong, by aspect. ``aux`` is None for EAGLE-1."""
    sizes = [*_widths(target, draft, aux), *_layers(draft, aux)]
    found = sizes, list(_vocabulary(target, draft)), list(_d2t(draft) if aux else ())
    return dict(zip(ASPECTS, found, strict=True))


def cautions(target: Decoder, draft: Draft, aux: AuxLayers | None) -> Iterator[str]:
    if abs(draft.vocab_size - target.vocab_size) > _PADDING * target.vocab_size:
        yield f"{_both_vocabularies(target, draft)} Was it trained for this target?"
    if unused := _unused(draft, aux):
        yield (
            f"The head has {some(unused)}, which a head of its kind does not. Where vLLM's model "
            "has no place for one, it is left out, and fewer drafts may be accepted."
        )
    options = draft.config.get("eagle_config") or {}
    for key, harmless in _NOT_HONOURED.items():
        if aux and options.get(key) not in harmless:
            yield f"vLLM runs the head as if it had no {key}, so fewer drafts may be accepted."


def signs_of_another_target(target: Decoder, draft: Draft, aux: AuxLayers | None) -> Iterator[str]:
    own, question = target.num_layers, "Was the head trained for this target?"
    if (layers := draft.config.get("num_target_layers")) not in (None, own):
        yield f"The head is for {layers!r:.20} layers, and the target has {own}. {question}"
    elif aux and aux.ids and aux.source != OVERRIDE:
        readings = [ids for ids in (aux.ids, aux.alternative) if ids]
        counts = [ids[-1] + 3 for ids in readings if ids == default_ids(ids[-1] + 3)]
        # Some trainers take the last state one layer earlier or later.
        if counts and all(abs(count - own) > 1 for count in counts):
            yield (
                f"The head's aux layer ids are the usual ones for a model of {counts[0]} layers, "
                f"and the target has {own}. {question}"
            )
    match draft.config.get("speculators_config"):
        case {"verifier": {"architectures": [str(name), *_]}} if name not in target.architectures:
            yield f"The head's config says that its target is a {name:.80}. {question}"


def block_misfits(target: Decoder, draft: Draft, aux: AuxLayers) -> list[str]:
    """For DFlash and DSpark, whose layers are vLLM's to judge."""
    return list(_fc_inputs(target, draft, aux))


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
    if aux and aux.ids:
        yield from _fc_inputs(target, draft, aux)


def _fc_inputs(target: Decoder, draft: Draft, aux: AuxLayers) -> Iterator[str]:
    fc, width = (draft.shapes or {}).get("fc.weight", ()), target.hidden_size
    if len(fc) == 2 and fc[1] != len(aux.ids) * width and not draft.is_quantised:
        count, odd = divmod(fc[1], max(width, 1))
        advice = _OTHER_TARGET if odd else f"Name the {count} it was trained on in {OVERRIDE}."
        yield f"fc.weight takes {fc[1]} inputs, not {len(aux.ids)} states of {width}. {advice}"


def _layers(draft: Draft, aux: AuxLayers | None) -> Iterator[str]:
    """Compare the tensors with what the config makes vLLM build."""
    activation = draft.config.get("hidden_act") or "silu"
    if activation != "silu" and draft.model_type == "llama":
        yield f"The head's hidden_act is {activation!r:.40}, and vLLM's has only 'silu'."
    if draft.shapes is None or not layer_tensors.is_known(draft):
        return
    layers = {found[1] for name in draft.shapes if (found := re.match(r"layers\.(\d+)\.", name))}
    if layers and len(layers) != draft.num_layers:
        yield (
            f"num_hidden_layers is {draft.num_layers}, but the checkpoint has {len(layers)}. "
            "Is config.json the head's own?"
        )
        return
    required, unused = layer_tensors.required(draft, aux), _unused(draft, aux)
    if missing := sorted(required.keys() - draft.shapes.keys()):
        yield f"The checkpoint lacks {some(missing)}. {_EXPORT_AGAIN}"
    if scales := [name for name in unused if re.search(r"weight_scale|qweight|_packed", name)]:
        yield (
            f"The head is quantised ({some(scales)}), but config.json has no quantization_config. "
            "Export it with one, or unquantised."
        )
    elif unused and is_qwen2_eagle1(draft) and aux is None:
        yield f"This EAGLE-1 head has no use for {some(unused)}. Check the method and config.json."
    optional = {"embed_tokens.weight": (draft.vocab_size, draft.hidden_size)}
    expected = required | optional | {"norm.weight": (draft.hidden_size,)}
    if wrong := [
        name for name, shape in draft.shapes.items() if expected.get(name, shape) != shape
    ]:
        name, others = wrong[0], f", and likewise for {len(wrong) - 1} more" * (len(wrong) > 1)
        written = f"{list(draft.shapes[name])!s:.80}"
        yield f"{name} is {written}; config.json implies {list(expected[name])}{others}."


def _unused(draft: Draft, aux: AuxLayers | None) -> list[str]:
    has_norm = aux is None and is_qwen2_eagle1(draft)
    spare = (name for name in layer_tensors.spare(draft, aux) if not layer_tensors.is_inert(name))
    return [name for name in spare if not (has_norm and name == "norm.weight")]


def _both_vocabularies(target: Decoder, draft: Draft) -> str:
    own, theirs = draft.vocab_size, target.vocab_size
    return f"The head's vocabulary has {own} tokens and the target's {theirs}."


def _vocabulary(target: Decoder, draft: Draft) -> Iterator[str]:
    """A token that one model has and the other's embedding lacks would end the engine."""
    unknown_to_head = (
        target.vocab_size - draft.vocab_size if draft.has("embed_tokens.weight") else 0
    )
    # Rows that pad a vocabulary are never chosen, but d2t lists only real tokens.
    is_pruned = draft.mapped_range and draft.draft_vocab_size < draft.vocab_size
    highest = draft.mapped_range[1] if draft.mapped_range and is_pruned else 0
    unknown_to_target = highest - target.vocab_size if highest < draft.vocab_size else 0
    if max(unknown_to_head, unknown_to_target) > _PADDING * target.vocab_size:
        yield f"{_both_vocabularies(target, draft)} {_OTHER_TARGET}"


def _d2t(draft: Draft) -> Iterator[str]:
    if draft.shapes is None:
        return
    outputs, limit = draft.draft_vocab_size, draft.vocab_size
    if outputs < limit:
        # Without d2t, vLLM takes the outputs for the first tokens, which is right for padding.
        lacks_d2t = not draft.has("d2t") and outputs < (1 - _MOST_PADDING) * limit
        lacks_head = not (draft.has("lm_head.weight") or draft.is_quantised)
        for tensor in ("d2t",) * lacks_d2t + ("lm_head.weight",) * lacks_head:
            fault = f"The head predicts {outputs} of {limit} tokens but has no {tensor}."
            yield f"{fault} {_EXPORT_AGAIN}"
        if draft.shapes.get("d2t", (outputs,)) != (outputs,):
            yield f"d2t is {list(draft.shapes['d2t'])!s:.80}, but the head has {outputs} outputs."
    if draft.mapped_range and (draft.mapped_range[0] < 0 or draft.mapped_range[1] >= limit):
        low, high = draft.mapped_range
        yield (
            f"d2t maps to tokens {low} to {high}, outside the vocabulary of {limit}. "
            "It must hold offsets (target id minus draft id), not ids."
        )
