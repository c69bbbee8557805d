"""The prompts that ``bench`` runs: its own, or a file of text or JSON Lines."""

import codecs
import json
import re
import sys
from pathlib import Path
from typing import Any

from eagle_patch import EaglePatchError

#: A user's turn, or a whole conversation.
Prompt = str | list[dict[str, Any]]

BUILT_IN: list[Prompt] = [
    "Why is sleep important for students?",
    "I am moving to a new city. How can I meet people?",
    "Write a Python function that merges two sorted lists, and explain it.",
    "A shop sells pens at 3 for $2. What do 18 pens cost? Show your steps.",
    "Draft a polite note asking my landlord to repair the heating.",
    "Summarize why oceans are salty.",
    "Suggest a way to start learning Spanish.",
    "Continue this tale: The lighthouse keeper had not seen a ship for weeks.",
    "What is the difference between a process and a thread?",
    "Why do bees matter to the environment?",
    "Plan a weekend in Lisbon for two people on a small budget.",
    "Is it worth visiting a library these days?",
]

#: In order of precedence. MT-Bench has ``turns``, of which the first is used.
_KEYS = ("messages", "prompt", "turns", "question", "text")
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")


def read(location: str) -> list[Prompt]:
    """``-`` is standard input."""
    text = _decoded(location)
    # Not splitlines(), which also splits at characters that a prompt may hold.
    lines = [(n, x.strip()) for n, x in enumerate(re.split(r"\r\n?|\n", text), 1) if x.strip()]
    if not lines:
        raise EaglePatchError(f"{location} has no prompts. Write one on each line.")
    if Path(location).suffix.lower() not in _JSON_SUFFIXES and not _looks_like_json(text):
        return [line for _, line in lines]
    if isinstance(whole := _json_or_none(text), list) and not all(map(_is_message, whole)):
        return [_prompt(item, f"{location}, item {n}") for n, item in enumerate(whole, 1)]
    return [_prompt(_parsed(x, f"{location}, line {n}"), f"{location}, line {n}") for n, x in lines]


def _decoded(location: str) -> str:
    try:
        data = sys.stdin.buffer.read() if location == "-" else Path(location).read_bytes()
    except OSError as error:
        raise EaglePatchError(f"Cannot read {location}: {error.strerror}.") from None
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode(
        "utf-16" if is_utf16 else "utf-8", errors="surrogateescape" if not is_utf16 else "replace"
    )
    if bad := re.search("[\0\udc80-\udcff]", text):
        line = text.count("\n", 0, bad.start()) + 1
        raise EaglePatchError(f"{location}, line {line} is not UTF-8 text. Save it as UTF-8.")
    return text.replace("\ufeff", "")  # files that were joined have more than one


def _looks_like_json(text: str) -> bool:
    return re.match(r'\s*(\[\s*)?\{\s*"', text) is not None


def _json_or_none(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _parsed(line: str, where: str) -> Any:
    try:
        return json.loads(line)
    except json.JSONDecodeError as error:
        raise EaglePatchError(
            f"{where} is not JSON ({error.msg}). Write each record on a line of its own."
        ) from None
    except (ValueError, RecursionError):
        raise EaglePatchError(f"{where} is nested too deeply, or has a number too long.") from None


def _prompt(record: Any, where: str) -> Prompt:
    value = record
    if isinstance(record, dict):
        key = next((key for key in _KEYS if record.get(key)), None)
        value = record.get(key)
        if key == "turns" and isinstance(value, list):
            value = value[0]
    if isinstance(value, str) and value.strip():
        return value
    if isinstance(value, list) and all(map(_is_message, value)):
        # A data set's last turn is often the answer, which is the model's to give.
        asked = value[:-1] if value and value[-1]["role"] == "assistant" else value
        if asked:
            return asked
    raise EaglePatchError(
        f'{where} has no prompt. Write {{"prompt": "..."}}, '
        'or {"messages": [{"role": "user", "content": "..."}]}.'
    )


def _is_message(value: Any) -> bool:
    return isinstance(value, dict) and all(
        isinstance(value.get(k), str) for k in ("role", "content")
    )
