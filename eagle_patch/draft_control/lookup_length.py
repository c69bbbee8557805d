"""How much of each match is worth testing, by how matches have gone on and what testing has cost.

How a match goes on shows whether or not it was tested. Only the cost needs trials.
"""

import time
from collections import defaultdict, deque
from collections.abc import Callable
from statistics import median_low
from typing import Any

import numpy as np

#: Matches of this length and more are taken to be alike.
_LONG = 32
#: What is left of a result's weight after one step.
_FADING_ODDS, _FADING_COST = 1 - 1 / 512, 1 - 1 / 64
#: A token that is less likely than this is never tested.
_LEAST_ODDS = 0.08
#: Steps after which a plain step's time is stale, and the fewest between two that are forced.
_STALE_AFTER, _LEAST_WAIT = 64, 12
#: Steps for which the table of lengths is kept.
_PLAN_EVERY = 8


class _Odds:
    """That a match of each length holds for one more token."""

    def __init__(self, room: int) -> None:
        self._size = _LONG + room
        self._began, self._ended, self._broke = self._counts = np.zeros((3, self._size))

    def add_step(self, before: Any, after: Any, holds: Any) -> None:
        self._counts *= _FADING_ODDS
        start = np.minimum(before, _LONG)
        stop = np.minimum(start + after - before, self._size - 1)
        self._began += np.bincount(start, minlength=self._size)
        self._ended += np.bincount(stop, minlength=self._size)
        self._broke += np.bincount(stop[~holds] - 1, minlength=self._size)

    def by_length(self) -> Any:
        tried, broke = (self._began - self._ended).cumsum(), self._broke.copy()
        tried[_LONG:], broke[_LONG:] = tried[_LONG:].sum(), broke[_LONG:].sum()
        lengths = np.arange(self._size).clip(max=_LONG)
        # As if each had been tried four times already, with the odds that are usual for it.
        return (tried - broke + 4 * lengths / (lengths + 3)) / (tried + 4)


class _Cost:
    """What testing adds to a plain step's time, as a share of it, at about one load.

    There is a fixed part, since an uneven batch may miss a graph or a kernel, and a part for each
    token per request. As the timings fade it looks cheap again, and so gets another trial.
    """

    def __init__(self) -> None:
        self._sums = [0.0] * 5

    def add_step(self, tokens: float, cost: float) -> None:
        terms = (1, tokens, tokens * tokens, cost, tokens * cost) if tokens else (0,) * 5
        self._sums = [_FADING_COST * x + new for x, new in zip(self._sums, terms, strict=True)]

    def line(self) -> tuple[float, float]:
        """Least squares, drawn towards no cost for as long as there are few timings."""
        n, x, xx, y, xy = self._sums
        n, xx = n + 0.25, xx + 1
        each = min(max((n * xy - x * y) / (n * xx - x * x), 0), max(xy / xx, 0))
        return max((y - each * x) / n, 0), each


class LookupPolicy:
    """``head`` is the head's draft length, and the tokens per step that it gives."""

    def __init__(
        self, longest: int, lag: int, clock: Callable[[], float] = time.perf_counter
    ) -> None:
        """``lag`` is how many tokens may come between the choice of a length and its draft."""
        self._odds, self._clock = _Odds(lag + longest + 2), clock
        self._ahead = np.arange(_LONG + 1)[:, None] + np.arange(lag + longest)
        self._lag, self._steps, self._ended = lag, 0, clock()
        #: By power of two.
        self._costs: defaultdict[int, _Cost] = defaultdict(_Cost)
        #: The latest plain steps' seconds, their number of requests, and the step of the last.
        self._plain: deque[float] = deque(maxlen=3)
        self._plain_requests, self._plain_step = 0, -_STALE_AFTER
        #: Fading sums, over the timed steps, of their tokens and their times beside a plain one's.
        self._tokens = self._time = 1.0
        self._planned_for: object = None
        self._lengths = self._gains = np.zeros(_LONG + 1, int)

    @property
    def speed_up(self) -> float:
        """The speed with lookup, over that with the head alone."""
        return self._tokens / self._time

    @property
    def shortest(self) -> int:
        """The shortest match that is worth testing once it has grown by a token."""
        return max(int((self._lengths > 0).argmax()) - 1, 1)

    def choose(self, matched: Any, requests: int, head: tuple[int, float]) -> Any:
        """For matches of these lengths, how many tokens to test. 0 leaves it to the head."""
        fixed, each = self._costs[(requests - 1).bit_length()].line()
        length, tokens = head
        if (wanted := (self._steps // _PLAN_EVERY, length)) != self._planned_for:
            self._planned_for = wanted
            self._plan(length, max(_LEAST_ODDS, each * tokens * max(self.speed_up, 1)))
        matched = np.minimum(matched, _LONG)
        lengths = self._lengths[matched]
        beyond = np.maximum(lengths - length, 0).sum() / requests
        pays = self._gains[matched].sum() / requests / tokens > fixed + each * beyond
        return lengths if pays and not self._wants_plain_step(requests) else 0 * lengths

    def add_matches(self, before: Any, after: Any, holds: Any) -> None:
        self._odds.add_step(before, after, holds)

    def observe(self, requests: int, looked_up: int | None, tokens: float) -> None:
        """As each step ends. ``tokens`` is what it gave, over what the head alone would."""
        before, self._ended = self._ended, self._clock()
        seconds, self._steps = self._ended - before, self._steps + 1
        if looked_up == 0:
            if not self._is_comparable(requests):
                self._plain.clear()
            self._plain.append(seconds)
            self._plain_requests, self._plain_step = requests, self._steps
        if looked_up is not None and self._is_comparable(requests):
            # The limit is for a pause, or a kernel that is being compiled.
            tested = looked_up / requests
            ratio = min(seconds / median_low(self._plain), 3 + tested) if tested else 1
            self._costs[(requests - 1).bit_length()].add_step(tested, ratio - 1)
            self._tokens = _FADING_COST * self._tokens + tokens
            self._time = _FADING_COST * self._time + ratio

    def _plan(self, heads_length: int, least_odds: float) -> None:
        odds = self._odds.by_length()[self._ahead].cumprod(1)[:, self._lag :]
        is_worth = odds > least_odds
        self._lengths = is_worth.sum(1)
        self._gains = (odds * is_worth)[:, heads_length:].sum(1)

    def _is_comparable(self, requests: int) -> bool:
        is_near = abs(requests - self._plain_requests) <= requests / 8
        return is_near and self._steps - self._plain_step <= _STALE_AFTER

    def _wants_plain_step(self, requests: int) -> bool:
        return not self._is_comparable(requests) and self._steps - self._plain_step > _LEAST_WAIT
