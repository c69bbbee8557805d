"""A block head (DFlash, DSpark or DFlash2), as its authors and speculators publish it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from eagle_patch.checkpoints import layer_tensors
from eagle_patch.checkpoints.checkpoint import Head
from eagle_patch.checkpoints.tensors import Shape
from eagle_patch.text import some

_ARCHITECTURES = {"DFlashDraftModel", "Qwen3DSparkModel", "DFlash2DraftModel"}
_OF_SPECULATORS = "dflash", "dspark", "dflash2"
#: Tensors that a draft of a given length does not use.
UNUSED = re.compile(r"t2d|confidence_head\..*|verifier_.*|.*\.inv_freq")
OPTIONAL = "embed_tokens.weight", "lm_head.weight", "d2t"
#: Each changes what the head computes, unless it has one of these values.
_NOT_BUILT: dict[str, tuple[object, ...]] = {
    "markov_head_type": (None, "vanilla"),
    "is_neox_style": (None, True),
    "attention_value_scale": (None, 1),
    "logit_scale": (None, 1),
    "use_aux_hidden_state": (None, True),
    "hidden_act": (None, "silu"),
    "quantization_config": (None, {}),
    "mask_embedding.pt": (None,),
}


@dataclass(frozen=True)
class Block:
    head: Head

    @property
    def settings(self) -> Mapping[str, Any]:
        nested = self.head.config.get("dflash_config")
        own = {k: v for k, v in nested.items() if v is not None} if isinstance(nested, dict) else {}
        return {**self.head.config, **own}

    def size(self, key: str) -> int:
        """0 if the head has no such part."""
        return value if type(value := self.settings.get(key)) is int and value > 0 else 0

    @property
    def is_known(self) -> bool:
        """Whether it is of one of the three kinds, with Qwen3's layers."""
        head = self.head
        kind = head.config.get("speculators_model_type")
        is_named = kind in _OF_SPECULATORS if kind else bool(_ARCHITECTURES & {*head.architectures})
        return is_named and not head.is_latent

    @property
    def guesses_at_anchor(self) -> bool:
        """Whether the place of the target's newest token gives a guess, as the masked ones do."""
        usual = self.head.method == "dspark" and self.head.layout != "speculators"
        return bool(self.settings.get("sample_from_anchor", usual))

    def width(self, length: int) -> int:
        return length + (not self.guesses_at_anchor)

    @property
    def longest(self) -> int | None:
        """The draft length that it was trained for."""
        return ((size := self.size("block_size")) and size - self.width(0)) or None

    @property
    def windows(self) -> list[int]:
        """For each layer. 0 for full attention."""
        kinds = self.settings.get("layer_types") or ()
        is_sliding = [kind == "sliding_attention" for kind in kinds][: self.head.num_layers]
        if not any(is_sliding):
            is_sliding = [bool(self.settings.get("use_swa"))] * self.head.num_layers
        return [
            x * (self.size("swa_window_size") or self.size("sliding_window")) for x in is_sliding
        ]

    @property
    def is_causal(self) -> list[bool]:
        """For each layer, whether a place in the block sees only those before it."""
        settings = self.settings
        said = next((x for x in map(settings.get, ("is_causal", "causal")) if x is not None), None)
        by_window = not settings.get("sliding_window_non_causal", settings.get("use_swa"))
        return [bool(x and by_window if said is None else said) for x in self.windows]

    def tensors(self) -> dict[str, Shape]:
        head, size = self.head, self.size
        hidden, wanted = head.hidden_size, layer_tensors.required(head, None)
        wanted["fc.weight"] = hidden, *(head.shapes or {}).get("fc.weight", ())[1:]
        wanted |= dict.fromkeys(("hidden_norm.weight", "norm.weight"), (hidden,))
        of_layer: dict[str, Shape] = {f"self_attn.{x}_norm.weight": (head.head_size,) for x in "qk"}
        of_layer["input_layernorm.weight"] = (hidden,)
        for part in ("attention", "mlp") if (taps := size("conv_kernel_size")) else ():
            groups = hidden // max(size("conv_group_size"), 1)
            of_layer[f"{part}_conv.base_kernel"] = 2, taps, hidden
            of_layer[f"{part}_conv.kernel_projection.weight"] = 2 * taps * groups, hidden
        wanted |= {
            f"layers.{i}.{k}": v for i in range(head.num_layers) for k, v in of_layer.items()
        }
        if rank := size("markov_rank"):
            wanted["markov_head.markov_w1.weight"] = head.vocab_size, rank
            wanted["markov_head.markov_w2.weight"] = head.draft_vocab_size, rank
        if rank := size("selector_rank"):
            wanted["candidate_selector.hidden_projection.weight"] = rank, hidden
            for side in ("predecessor", "successor"):
                wanted[f"candidate_selector.{side}_codebook"] = head.vocab_size, rank
        return wanted

    def unknown_tensors(self) -> list[str]:
        others = (self.head.shapes or {}).keys() - self.tensors().keys() - {*OPTIONAL}
        return sorted(name for name in others if not UNUSED.fullmatch(name))

    def not_built(self) -> Iterator[str]:
        """What it has that eagle-patch's own model for such heads lacks."""
        if not self.is_known:
            yield f"the architecture {some(self.head.architectures) or 'that it has'}"
            return
        yield from (key for key, usual in _NOT_BUILT.items() if self.settings.get(key) not in usual)
        if not self.head.is_quantised and (unknown := self.unknown_tensors()):
            yield f"the tensors {some(unknown)}"

    def faults(self, vocabulary: int, length: int) -> Iterator[str]:
        """Those that any drafter would stumble over, for a target and a draft length."""
        head, mask = self.head, self.settings.get("mask_token_id")
        if type(mask) is not int or not 0 <= mask < min(vocabulary, head.vocab_size):
            fault = "has no mask_token_id" if mask is None else f"has the mask token {mask!r:.20}"
            yield (
                f"The head's config.json {fault}. It needs the id, below {vocabulary}, of the "
                "token that stood for the unknown ones in training."
            )
        if self.longest and length > self.longest:
            yield (
                f"The head was trained to draft {self.longest} tokens, not {length}. Leave "
                f"num_speculative_tokens out, or set it to at most {self.longest}."
            )
        if head.shapes is not None and not (head.is_quantised or self.unknown_tensors()):
            yield from layer_tensors.differences(head, self.tensors(), self.tensors())
