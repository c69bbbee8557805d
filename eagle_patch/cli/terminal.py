"""Tables, and on a terminal only, colour and progress."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

from eagle_patch.text import printable

_COLOURS = {"pass": 32, "fail": 31, "failed": 31, "drifted": 31, "skipped": 33}
_CLEAR_LINE = "\r\033[K"


def print_table(rows: Sequence[Sequence[str]]) -> None:
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (_coloured(c) + " " * (w - len(c)) for c, w in zip(row, widths, strict=True))
        print("  ".join(cells).rstrip())


@contextmanager
def progress(text: str) -> Iterator[None]:
    """Shows ``text`` on standard error for as long as the block runs."""
    _overwrite(text[: shutil.get_terminal_size().columns - 1])
    try:
        yield
    finally:
        _overwrite("")


def _overwrite(text: str) -> None:
    if _is_terminal(sys.stderr):
        print(_CLEAR_LINE + text, end="", file=sys.stderr, flush=True)


def _coloured(word: str) -> str:
    if word in _COLOURS and _is_terminal(sys.stdout) and not os.environ.get("NO_COLOR"):
        return f"\033[{_COLOURS[word]}m{word}\033[0m"
    return word


def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"
