"""The matches that requests are following. They are one table, so that a step has no loop."""

from collections.abc import Container, Mapping, Sequence
from itertools import compress
from operator import itemgetter
from typing import Any

import numpy as np

from eagle_patch.draft_control.orders import Offers
from eagle_patch.draft_control.suffix import Text

#: The columns. A row goes on with the tokens that are expected, from the index ``_START``.
_START, _NEWEST, _LENGTH, _DISTANCE, _IS_OFFERED, _TOKENS = range(6)


def newest_of(token_lists: Sequence[Sequence[int]]) -> tuple[Any, Any]:
    """Each one's last index, and the token there."""
    sizes, tokens = map(len, token_lists), map(itemgetter(-1), token_lists)
    count = len(token_lists)
    return np.fromiter(sizes, np.int32, count) - 1, np.fromiter(tokens, np.int32, count)


class Matches:
    def __init__(self, longest: int) -> None:
        #: By request, in the order of the rows.
        self.texts: dict[str, Text] = {}
        self._token_lists: list[Sequence[int]] = []
        self._step, self._width = longest + 1, 32 * (longest + 1)
        self._table = np.empty((0, _TOKENS + self._width), np.int32)

    @property
    def lengths(self) -> Any:
        """For how many tokens each has held."""
        return self._table[:, _LENGTH]

    @property
    def is_offered(self) -> Any:
        return self._table[:, _IS_OFFERED]

    def search(self, texts: Mapping[str, Text], shortest: int) -> None:
        rows = []
        for name, text in texts.items():
            length, distance = text.search(shortest)
            if length:
                newest = len(text.tokens) - 1
                rows.append(row := np.empty((1, _TOKENS + self._width), np.int32))
                row[0, :_TOKENS] = newest, newest, length, distance, False
                row[0, _TOKENS:] = text.ahead(distance, self._width)
                self.texts[name] = text
                self._token_lists.append(text.tokens)
        if rows:
            self._table = np.concatenate((self._table, *rows))

    def newest(self) -> tuple[Any, Any]:
        return newest_of(self._token_lists)

    def advance(self, newest: Any, tokens: Any) -> Any:
        """Take in the tokens that have come. Returns whether each row's newest was expected."""
        table = self._table
        offsets = newest - table[:, _START]
        expected = table[np.arange(len(table)), _TOKENS + offsets % self._width]
        table[:, _LENGTH] += np.maximum(newest - table[:, _NEWEST], 0)  # a text may be cut back
        table[:, _NEWEST] = newest
        if len(running_out := (offsets >= self._width - 4 * self._step).nonzero()[0]):
            texts = list(self.texts.values())
            for row in running_out.tolist():
                table[row, _TOKENS:] = texts[row].ahead(int(table[row, _DISTANCE]), self._width)
            table[running_out, _START] = newest[running_out]
        return expected == tokens

    def leave(self, is_left: Any) -> list[str]:
        """Tell these rows' texts where they have left their sources. Returns their names."""
        names = list(compress(self.texts, is_left.tolist()))
        for name, distance in zip(names, self._table[is_left, _DISTANCE].tolist(), strict=True):
            self.texts[name].leave(distance)
        return names

    def keep(self, is_kept: Any) -> None:
        self._table, flags = self._table[is_kept], is_kept.tolist()
        self.texts = dict(compress(self.texts.items(), flags))
        self._token_lists = list(compress(self._token_lists, flags))

    def drop(self, names: Container[str]) -> None:
        self.keep(np.array([name not in names for name in self.texts], bool))

    def offer(self, shortest: int, count: int) -> Offers | None:
        """The next tokens of each match that is that long."""
        table = self._table
        table[:, _IS_OFFERED] = is_long = table[:, _LENGTH] >= shortest
        if not len(rows := is_long.nonzero()[0]):
            return None
        starts = table[rows, _NEWEST] + 1
        firsts = rows * table.shape[1] + _TOKENS + starts - table[rows, _START]
        names = list(compress(self.texts, is_long.tolist()))
        runs = np.ndarray(
            (table.size - count + 1, count), np.int32, table, 0, 2 * table.strides[1:]
        )
        return Offers(names, starts, runs[firsts])
