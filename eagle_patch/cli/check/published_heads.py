"""Finds a model in the list of published heads, by its name."""

import re
from dataclasses import dataclass
from pathlib import Path

import yaml

from eagle_patch.checkpoints.checkpoint import Decoder

_LIST = Path(__file__).with_suffix(".yaml")
#: What the name of a quantised copy adds to its model's.
_QUANTISED = r"([-_.](fp8|nvfp4|mxfp4|awq|gptq|int[48]|w[48]a\d+|quantized|dynamic|bnb|[48]bit))*"


@dataclass(frozen=True)
class PublishedHead:
    model: str
    method: str
    trained_for: str


def all_heads() -> list[PublishedHead]:
    return [
        PublishedHead(head, method, target)
        for target, methods in yaml.safe_load(_LIST.read_bytes()).items()
        for method, heads in methods.items()
        for head in heads
    ]


def heads_for(target: Decoder) -> list[PublishedHead]:
    names = _name(target.location), _name(str(target.config.get("_name_or_path")))
    return [head for head in all_heads() if any(_is_copy_of(head.trained_for, x) for x in names)]


def trained_for_another(target: Decoder, head: Decoder) -> str | None:
    """The model that the list has for this head, if it lists the target as another one."""
    own = {x.trained_for for x in heads_for(target)}
    listed = (x for x in all_heads() if _name(x.model) == _name(head.location))
    return next((x.trained_for for x in listed if own and x.trained_for not in own), None)


def _is_copy_of(model: str, name: str) -> bool:
    return bool(re.fullmatch(f"(meta-)?{re.escape(_name(model))}{_QUANTISED}", name))


def _name(location: str) -> str:
    """Without its publisher, from a Hub id, a folder, or a snapshot in the Hub's cache."""
    path = Path(location).absolute()
    folder = path.parent.parent if path.parent.name == "snapshots" else path
    return folder.name.rpartition("--")[2].lower()
