"""Finds a model in the list of published heads, by its name or by those of its bases."""

import functools
import re
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from eagle_patch.checkpoints.checkpoint import Decoder
from eagle_patch.cli.check import model_card

_LIST = Path(__file__).with_suffix(".yaml")
#: What the name of a quantised copy adds to its model's.
_QUANTISED = (
    r"([-_.](fp8|nvfp4|mxfp4|awq|gptq|int[48]|w[48]a\d+|quantized|dynamic|unsloth|bnb|[48]bit))*"
)
_MOST_CARDS = 16


@dataclass(frozen=True)
class PublishedHead:
    model: str
    method: str
    trained_for: str


@dataclass
class Found:
    heads: list[PublishedHead] = field(default_factory=list)
    #: The listed models that the target comes from by further training or by a merge.
    tuned_from: list[str] = field(default_factory=list)
    #: Why the search may have missed a base.
    gaps: list[str] = field(default_factory=list)

    def add(self, heads: list[PublishedHead], is_tuned: bool) -> None:
        new = [head for head in heads if head not in self.heads]
        self.heads += new
        self.tuned_from += {head.trained_for: None for head in new if is_tuned}


@functools.cache
def all_heads() -> list[PublishedHead]:
    return [
        PublishedHead(head, method, target)
        for target, methods in yaml.safe_load(_LIST.read_bytes()).items()
        for method, heads in methods.items()
        for head in heads
    ]


def heads_for(target: Decoder, *, asks_hub: bool) -> Found:
    """Those of the nearest listed model on each line of the target's descent."""
    found, seen, waiting = Found(), set[str](), deque([(target.location, False)])
    while waiting:
        model, is_tuned = waiting.popleft()
        if heads := _listed(model):
            found.add(heads, is_tuned)
        elif model not in seen and len(seen) < _MOST_CARDS:
            seen.add(model)
            try:
                card = model_card.read(model, asks_hub=asks_hub)
            except model_card.Unreadable as error:
                found.gaps.append(str(error))
            else:
                waiting += ((x, is_tuned or not _only_quantises(model, card)) for x in card.bases)
        elif model not in seen:
            found.gaps = [f"Only the first {_MOST_CARDS} model cards were followed."]
    if not found.heads:  # Transformers saves here what the training began with
        found.add(_listed(str(target.config.get("_name_or_path"))), is_tuned=True)
    return found


def doubt_about(target: Decoder, head: Decoder) -> str | None:
    """A warning, if the list has this head for other weights than the target's."""
    listed = (x.trained_for for x in all_heads() if _name(x.model) == _name(head.location))
    if not (model := next(listed, None)):
        return None
    found = heads_for(target, asks_hub=False)
    if model in found.tuned_from:
        return (
            f"This head was published for {model}, which the target is derived from. Its drafts "
            "will be accepted less often than with that model."
        )
    if found.heads and all(x.trained_for != model for x in found.heads):
        return f"This head was published for {model}. Few of its drafts may be accepted."
    return None


def _listed(model: str) -> list[PublishedHead]:
    name = _name(model)
    return [head for head in all_heads() if _is_copy_of(head.trained_for, name)]


def _only_quantises(model: str, card: model_card.Card) -> bool:
    if card.relation:
        return card.relation in ("quantized", "quantised")
    return len(card.bases) == 1 and _is_copy_of(card.bases[0], _name(model))


def _is_copy_of(model: str, name: str) -> bool:
    return bool(re.fullmatch(f"(meta-)?{re.escape(_name(model))}{_QUANTISED}", name))


def _name(location: str) -> str:
    """Without its publisher, from a Hub id, a folder, or a snapshot in the Hub's cache."""
    path = Path(location).absolute()
    folder = path.parent.parent if path.parent.name == "snapshots" else path
    return folder.name.rpartition("--")[2].lower()
