"""Whether a head's tensors fit its own config and its target.

A misfit is what vLLM would fail on, or a tensor that the head lacks. Anything less is a caution.
"""

import re
from collections.abc import Iterator

from eagle_patch.checkpoints import layer_tensors
from eagle_patch.checkpoints.aux_layers import OVERRIDE, AuxLayers, default_ids
from eagle_patch.checkpoints.blocks import Block
from eagle_patch.checkpoints.checkpoint import Decoder, Head
from eagle_patch.checkpoints.kinds import is_qwen2_eagle1
from eagle_patch.text import some

ASPECTS = ("sizes", "vocabulary", "d2t")
#: Releases of one model pad the same vocabulary differently.
_PADDING, _MOST_PADDING = 0.01, 0.1
_OTHER_TARGET = "It was trained for another target."
#: Each changes what the head computes, and no class of vLLM's or ours reads it.
_NOT_HONOURED = {
    "use_mtp_layernorm": (None, False),
    "parallel_draft_step": (None, 1),
    "use_input_layernorm_in_first_layer": (None, True),
}


def misfits(
    target: Decoder, head: Head, aux: AuxLayers | None, block_of: int = 0
) -> dict[str, list[str]]:
    """What is wrong, by aspect. ``aux`` is None for EAGLE-1. A block head has ``block_of``."""
    own = Block(head).faults(target.vocab_size, block_of) if block_of else _layers(head, aux)
    sizes = [*_widths(target, head, aux), *own]
    found = sizes, list(_vocabulary(target, head)), list(_d2t(head) if aux else ())
    return dict(zip(ASPECTS, found, strict=True))


def cautions(target: Decoder, head: Head, aux: AuxLayers | None) -> Iterator[str]:
    if abs(head.vocab_size - target.vocab_size) > _PADDING * target.vocab_size:
        yield f"{_both_vocabularies(target, head)} Was it trained for this target?"
    if unused := _unused(head, aux):
        yield (
            f"The head has {some(unused)}, which a head of its kind does not. Where vLLM's model "
            "has no place for one, it is left out, and fewer drafts may be accepted."
        )
    if ignored := sorted((head.untidy_config or {}).keys() - head.config.keys()):
        yield f"The head's config has no usable value for {some(ignored)}, so the default is taken."
    is_pruned = head.draft_vocab_size < (1 - _MOST_PADDING) * head.vocab_size
    if aux and is_pruned and head.shapes is not None and not head.has("d2t"):
        yield (
            f"The head predicts {head.draft_vocab_size} of {head.vocab_size} tokens but has no "
            "d2t, so they are taken for the first. If they are others, export it again with d2t."
        )
    options = head.config.get("eagle_config") or {}
    for key, harmless in _NOT_HONOURED.items():
        if aux and options.get(key) not in harmless:
            yield f"vLLM runs the head as if it had no {key}, so fewer drafts may be accepted."


def signs_of_another_target(target: Decoder, head: Head, aux: AuxLayers | None) -> Iterator[str]:
    own, question = target.num_layers, "Was the head trained for this target?"
    if (layers := head.config.get("num_target_layers")) not in (None, own):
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
    match head.config.get("speculators_config"):
        case {"verifier": {"architectures": [str(name), *_]}} if name not in target.architectures:
            yield f"The head's config says that its target is a {name:.80}. {question}"


def _widths(target: Decoder, head: Head, aux: AuxLayers | None) -> Iterator[str]:
    width, own_width = target.hidden_size, head.hidden_size
    takes_aux = aux is not None and bool(aux.ids)
    expected = (head.config.get("target_hidden_size") or width) if takes_aux else own_width
    if expected != width:
        yield f"The head takes states of width {expected}, not {width}. {_OTHER_TARGET}"
        return
    if head.shapes is None:
        return
    for tensor in ("embed_tokens.weight", "lm_head.weight"):
        if own_width != width and not head.has(tensor) and not head.is_quantised:
            yield (
                f"The head is {own_width} wide and has no {tensor}, so it needs the target's, "
                f"which is {width} wide. {_OTHER_TARGET}"
            )
            return
    if aux and aux.ids:
        yield from fc_misfits(target, head, aux)


def fc_misfits(target: Decoder, head: Head, aux: AuxLayers) -> Iterator[str]:
    """The only check of a block head of a kind that only vLLM knows."""
    fc, width = (head.shapes or {}).get("fc.weight", ()), target.hidden_size
    if len(fc) == 2 and fc[1] != len(aux.ids) * width and not head.is_quantised:
        count, odd = divmod(fc[1], max(width, 1))
        advice = _OTHER_TARGET if odd else f"Name the {count} it was trained on in {OVERRIDE}."
        yield f"fc.weight takes {fc[1]} inputs, not {len(aux.ids)} states of {width}. {advice}"


def _layers(head: Head, aux: AuxLayers | None) -> Iterator[str]:
    """Compare the tensors with what the config makes vLLM build."""
    activation = head.config.get("hidden_act") or "silu"
    if activation != "silu" and head.model_type == "llama":
        yield f"The head's hidden_act is {activation!r:.40}, and vLLM's has only 'silu'."
    if head.shapes is None or not layer_tensors.is_known(head):
        return
    required, unused = layer_tensors.required(head, aux), _unused(head, aux)
    optional = {"embed_tokens.weight": (head.vocab_size, head.hidden_size)}
    expected = required | optional | {"norm.weight": (head.hidden_size,)}
    yield from layer_tensors.differences(head, required, expected)
    if scales := [name for name in unused if re.search(r"weight_scale|qweight|_packed", name)]:
        yield (
            f"The head is quantised ({some(scales)}), but config.json has no quantization_config. "
            "Export it with one, or unquantised."
        )
    elif unused and is_qwen2_eagle1(head, aux):
        yield f"This EAGLE-1 head has no use for {some(unused)}. Check the method and config.json."


def _unused(head: Head, aux: AuxLayers | None) -> list[str]:
    has_norm = is_qwen2_eagle1(head, aux)
    spare = (name for name in layer_tensors.spare(head, aux) if not layer_tensors.is_inert(name))
    return [name for name in spare if not (has_norm and name == "norm.weight")]


def _both_vocabularies(target: Decoder, head: Head) -> str:
    own, theirs = head.vocab_size, target.vocab_size
    return f"The head's vocabulary has {own} tokens and the target's {theirs}."


def _vocabulary(target: Decoder, head: Head) -> Iterator[str]:
    """A token that one model has and the other's embedding lacks would end the engine."""
    unknown_to_head = target.vocab_size - head.vocab_size if head.has("embed_tokens.weight") else 0
    # Rows that pad a vocabulary are never chosen, but d2t lists only real tokens.
    is_pruned = head.mapped_range and head.draft_vocab_size < head.vocab_size
    highest = head.mapped_range[1] if head.mapped_range and is_pruned else 0
    unknown_to_target = highest - target.vocab_size if highest < head.vocab_size else 0
    if max(unknown_to_head, unknown_to_target) > _PADDING * target.vocab_size:
        yield f"{_both_vocabularies(target, head)} {_OTHER_TARGET}"


def _d2t(head: Head) -> Iterator[str]:
    if head.shapes is None:
        return
    outputs, limit = head.draft_vocab_size, head.vocab_size
    if outputs < limit:
        if not (head.has("lm_head.weight") or head.is_quantised):
            fault = f"The head predicts {outputs} of {limit} tokens but has no lm_head.weight."
            yield f"{fault} {layer_tensors.EXPORT_AGAIN}"
        if head.shapes.get("d2t", (outputs,)) != (outputs,):
            yield f"d2t is {list(head.shapes['d2t'])!s:.80}, but the head has {outputs} outputs."
    if head.mapped_range and (head.mapped_range[0] < 0 or head.mapped_range[1] >= limit):
        low, high = head.mapped_range
        yield (
            f"d2t maps to tokens {low} to {high}, outside the vocabulary of {limit}. "
            "It must hold offsets (target id minus the head's id), not ids."
        )
