"""Progress on standard error: a bar on a terminal, and an occasional line in a log."""

import sys
from typing import Any

from tqdm import tqdm


class _InALog(tqdm):
    def display(self, *_: Any, **__: Any) -> None:
        print(self, file=sys.stderr, flush=True)


def bar(title: str, total: int, done: int, unit: str, is_shown: bool = True) -> Any:
    # Answers end in waves, so only the mean rate foretells the rest.
    options = {"desc": title, "total": total, "initial": done, "unit": unit, "smoothing": 0}
    if sys.stderr.isatty():
        return tqdm(disable=not is_shown, **options)
    plain = "{desc}: {percentage:.0f}%{r_bar}"
    return _InALog(
        disable=not is_shown, bar_format=plain, mininterval=30, maxinterval=60, **options
    )
