"""Finds an earlier place where a request's text ended as it does now, and what followed there."""

from array import array
from collections.abc import Sequence
from operator import mul
from typing import Any, NamedTuple

import numpy as np

#: The lengths of the endings that are searched for.
_LENGTHS = 1, 2, 3, 4, 8, 16, 32
#: So many of the last tokens are scanned. The older ones have an index, for endings of two lengths.
_RECENT, _INDEXED = 2048, (4, 16)
_WEIGHTS = np.random.default_rng(0).integers(1 << 31, size=max(_INDEXED)).tolist()
#: After an edit, a text often goes on from about where it left its source: from so many tokens
#: before to so many after. A match there holds as well as one that is longer by the third number.
_BEFORE, _AFTER, _CREDIT = 4, 16, 4
_TOKEN = array("i").itemsize


class Match(NamedTuple):
    #: How many of the last tokens are the same there. 0 if there is no match.
    length: int
    #: Where the earlier place goes on.
    end: int


class Text:
    """A growing list's tokens from ``first`` on. They are kept as bytes, which scan quickly."""

    def __init__(self, tokens: Sequence[int], first: int = 0) -> None:
        self.tokens, self._first = tokens, first
        self._bytes = bytearray()
        #: By an ending's hash, where it last ended.
        self._places = np.zeros(0, np.int32)
        self._indexed = 0
        self._left_at: int | None = None

    def leave(self, distance: int) -> None:
        """Note that the newest token has ended a long match, which was that far back."""
        self._left_at = len(self.tokens) - self._first - 1 - distance

    def search(self, shortest: int) -> tuple[int, int]:
        """The length of the longest match, and how far back that is."""
        size = self._catch_up()
        match = self._longest(shortest, size - _RECENT, size - 1)
        if size > _RECENT:
            self._index(size)
            for length in _INDEXED:
                ending = array("i", self._bytes[-_TOKEN * length :])
                if place := self._places.item(sum(map(mul, ending, _WEIGHTS)) % len(self._places)):
                    match = max(match, self._longest(shortest, place - _LENGTHS[-1], place))
        if (left := self._left_at) is not None:
            near = self._longest(shortest, left - _BEFORE, min(left + _AFTER, size - 1))
            if near.length >= max(match.length, 1):
                match = Match(near.length + _CREDIT, near.end)
        return match.length, size - match.end

    def ahead(self, distance: int, count: int) -> Any:
        """The newest token, and those that follow if the text repeats at that distance."""
        start = _TOKEN * (len(self.tokens) - self._first - 1 - distance)
        stop = start + _TOKEN * min(distance, count)
        if stop > len(self._bytes):
            self._catch_up()
        return np.frombuffer(self._bytes[start:stop] * -(-count // distance), np.int32, count)

    def _catch_up(self) -> int:
        self._bytes += array("i", self.tokens[self._first + len(self._bytes) // _TOKEN :])
        return len(self._bytes) // _TOKEN

    def _longest(self, shortest: int, start: int, stop: int) -> Match:
        """Of equal ones the first, since an answer copies its prompt more often than itself."""
        match = Match(0, 0)
        for length in _LENGTHS[_LENGTHS.index(shortest) :]:
            low = _TOKEN * max(start, match.end - length, 0)
            found = self._bytes.find(self._bytes[-_TOKEN * length :], low, _TOKEN * stop)
            if found < 0 or found % _TOKEN:
                break
            match = Match(length, found // _TOKEN + length)
        return match

    def _index(self, size: int) -> None:
        if size - self._indexed < _RECENT // 2:
            return
        if len(self._places) < 4 * size:
            self._places, self._indexed = np.zeros(8 * size + 1, np.int32), 0
        start = max(self._indexed - max(_INDEXED), 0)
        # Not the very ending, or it would find only itself.
        tokens = np.frombuffer(self._bytes[_TOKEN * start : -_TOKEN], np.int32)
        for length in _INDEXED:
            hashes = np.correlate(tokens, _WEIGHTS[:length]) % len(self._places)
            self._places[hashes] = np.arange(start + length, size)
        self._indexed = size
