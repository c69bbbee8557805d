"""What a model's card, the YAML at the top of its README.md, says that it was made from."""

import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import yaml

from eagle_patch.checkpoints import files

_NAME = "README.md"
#: How much of the file is read.
_LIMIT = 1 << 20
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_HUB_PAGE = re.compile(r"https?://[^/]+/([^/]+/[^/?#]+).*")


class Unreadable(Exception):
    """There may be a card, and it cannot be read."""


@dataclass(frozen=True)
class Card:
    #: Hub ids or folders. A merge has several.
    bases: tuple[str, ...] = ()
    #: ``finetune``, ``adapter``, ``merge`` or ``quantized``. Most cards leave it out.
    relation: str = ""


def read(model: str, *, asks_hub: bool) -> Card:
    try:
        if not (path := _find(model, asks_hub)):
            return Card()
        with path.open("rb") as file:
            return _parse(file.read(_LIMIT))
    except Exception as error:  # the Hub's client raises its HTTP library's errors too
        cause = "its YAML is not valid" if isinstance(error, yaml.YAMLError) else None
        raise Unreadable(
            f"The model card of {model} cannot be read ({cause or type(error).__name__}), so its "
            "base model is not known. Run `eagle-patch check` on that model for its heads."
        ) from None


def _find(model: str, asks_hub: bool) -> Path | None:
    if os.path.isdir(folder := os.path.expanduser(model)):  # noqa: PTH111, PTH112, as Path's raise
        cards = (x for x in Path(folder).iterdir() if x.name.lower() == _NAME.lower())
        return min(filter(Path.is_file, cards), default=None)
    if not files.is_hub_id(model):
        return None
    import huggingface_hub as hub
    from huggingface_hub import errors

    with suppress(errors.LocalEntryNotFoundError):
        return Path(hub.hf_hub_download(model, _NAME, local_files_only=True))
    # vLLM downloads no README, so a model that is in the cache may lack it there.
    if asks_hub and hub.file_exists(model, _NAME):
        return Path(hub.hf_hub_download(model, _NAME))
    return None


def _parse(data: bytes) -> Card:
    text = re.sub(r"\r\n?", "\n", data.decode(json.detect_encoding(data), errors="replace"))
    front = _FRONT_MATTER.match(text)
    # This loader makes only strings, lists and mappings.
    card = yaml.load(front[1], yaml.BaseLoader) if front else None
    if not isinstance(card, dict):
        return Card()
    named, relation = card.get("base_model"), card.get("base_model_relation")
    names = (
        x.strip() for x in (named if isinstance(named, list) else [named]) if isinstance(x, str)
    )
    bases = (
        _HUB_PAGE.sub(r"\1", x).replace("\\", "/") for x in names if x not in ("", "null", "~")
    )
    return Card(tuple(dict.fromkeys(bases)), relation.lower() if isinstance(relation, str) else "")
