"""The prompts that ``bench`` runs: its own, or a file of text or JSON Lines."""

import codecs
import json
import math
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
    "Explain how a refrigerator keeps food cold.",
    "Write a SQL query that finds each customer's latest order, and explain it.",
    "A train covers 180 km in 2.5 hours. What is its average speed? Show your steps.",
    "Write a cover letter for a junior accountant's job.",
    "What caused the fall of Constantinople?",
    "How do I get a red wine stain out of a carpet?",
    "Write a shell script that renames all files in a folder to lower case.",
    "Describe a thunderstorm at sea from a sailor's point of view.",
    "What should I consider before adopting a rabbit?",
    "Explain compound interest to a teenager.",
    "Why is the sky dark at night?",
    "Suggest three dinners that take under twenty minutes.",
    "How does a hash table find a key so quickly?",
    "Write a short speech for a colleague's retirement.",
    "What is the difference between a virus and a bacterium?",
    "My laptop will not connect to Wi-Fi. What should I try?",
    "Is a four-day working week a good idea?",
    "Invent the rules of a simple card game for two players.",
    "How are tides related to the Moon's orbit?",
    "Review this plan: I will quit my job and open a bookshop.",
]
#: How many of those are run at least. The rest are for larger batches.
_USUAL = 12

#: In order of precedence. MT-Bench has ``turns``, of which the first is used.
_KEYS = ("messages", "prompt", "turns", "question", "text")
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")


def choose(location: str | None, batch_sizes: list[int]) -> tuple[list[Prompt], dict[int, int]]:
    """The prompts, and how many to run at each batch size: all of a file's, or whole batches."""
    asked = BUILT_IN if location is None else read(location)
    if max(batch_sizes) > len(asked):
        raise EaglePatchError(
            f"A batch of {max(batch_sizes)} needs as many prompts, and there are {len(asked)}. "
            "Give more with --prompts."
        )
    loads = {n: math.ceil(_USUAL / n) * n if location is None else len(asked) for n in batch_sizes}
    return asked[: max(loads.values())], loads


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
