"""Finds an earlier place where a request's text ended as it does now, and what followed there."""

from collections.abc import Iterable

#: The lengths of the endings that are searched for. After a shorter match, a head guesses better.
_LENGTHS = 4, 8, 16, 32


class SuffixMatcher:
    """For one request. A token is kept as a character, so that ``str`` does the searching."""

    def __init__(self) -> None:
        self._text = ""
        #: Where the earlier place goes on.
        self._source = 0
        #: How many of the last tokens are known to match there. 0 if there is no match.
        self.matched = 0

    def __len__(self) -> int:
        return len(self._text)

    def extend(self, tokens: Iterable[int]) -> None:
        """A match is kept for as long as the text follows it."""
        new = "".join(map(chr, tokens))
        self._text += new
        follows = self.matched and self._text.startswith(new, self._source)
        self.matched = self.matched + len(new) if follows else 0
        self._source += len(new)

    def search(self) -> None:
        """Take the latest of the longest matches."""
        for length in _LENGTHS:
            found = self._text.rfind(self._text[-length:], 0, -1)
            if found < 0 or not self._text:
                return
            self._source, self.matched = found + length, length

    def continuation(self, count: int) -> str:
        """As characters. A match that runs into the end of the text is taken to repeat."""
        known = self._text[self._source : self._source + count]
        return (known * (count // len(known) + 1))[:count]
