"""Finds the draft length that gives the most tokens per second, for each load.

Every length's cost is measured, since kernels and graphs make it far from linear. It is kept as a
ratio to the steps just before its trial, so that it stays true while contexts grow.
"""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import median_low

from eagle_patch.draft_control.acceptance import Acceptance, Results

_FIRST_LENGTH = 3
#: Draft tokens in a step, or else one a request. vLLM sets no memory aside for more logits.
MOST_TESTED = 1024
#: How much better another length must look, so that noise does not move it.
_MARGIN = 1.02
#: A trial ends with this many timed steps. The quicker counts, as the first may compile a kernel.
_TRIAL_TIMES = 2
#: It is given up after this many steps of any kind.
_TRIAL_STEPS = 12
#: Timed steps that a trial is compared with, at least.
_REFERENCE_TIMES = 3
#: The share of the time that may be lost in trials: of the lengths next to the best, of those
#: that this load has yet to try, and of the rest.
_NEAR_BUDGET, _UNTRIED_BUDGET, _FAR_BUDGET = 0.01, 0.02, 0.005
#: Steps between trials. At length 0 nothing else shows that acceptance has changed, hence the most.
_LEAST_WAIT, _MOST_NEAR_WAIT = 24, 72


@dataclass
class _Trial:
    length: int
    steps: int = 0
    seconds: list[float] = field(default_factory=list)


class _Load:
    """What is known for about one number of requests."""

    def __init__(self, lengths: range, length: int) -> None:
        self._lengths, self.best = lengths, length
        self._ratios = {length: deque([1.0], maxlen=6)}
        self._costs = {length: 1.0}
        #: Lately, the seconds of a step whose cost is 1.
        self._pace: deque[float] = deque(maxlen=5)
        #: Longest untried first. The ends lead, as they are likeliest to have graphs of their own.
        self._queue = list(dict.fromkeys((lengths[0], lengths[-1], *lengths)))
        self._near_wait, self._far_wait = 0.0, float(_LEAST_WAIT)
        self._trial: _Trial | None = None
        self._steps = 0

    def resume(self) -> None:
        self._pace.clear()
        self._trial = None

    def next_length(self, tokens: list[float]) -> int:
        if self._trial is None and len(self._pace) >= _REFERENCE_TIMES:
            self._trial = next((_Trial(x) for x in self._queue if self._is_due(x, tokens)), None)
        return self._trial.length if self._trial else self.best

    def add_step(self, length: int, seconds: float | None, tokens: list[float]) -> None:
        if trial := self._trial:
            trial.steps += 1
            if seconds and length == trial.length:
                trial.seconds.append(seconds)
            if len(trial.seconds) < _TRIAL_TIMES and trial.steps < _TRIAL_STEPS:
                return
            self._end(trial, tokens)
        else:
            self._steps += 1
            self._near_wait -= 1
            self._far_wait -= 1
            if seconds and length == self.best:
                self._pace.append(seconds / self._costs[length])
        leader = max(self._costs, key=lambda x: tokens[x] / self._costs[x])
        if self.gain(leader, self.best, tokens) > _MARGIN:
            self.best = leader
            if any(self._is_near(x) and x not in self._costs for x in self._lengths):
                self._near_wait = 0

    @property
    def has_compared(self) -> bool:
        return len(self._costs) > 1

    def has_timed(self, length: int) -> bool:
        return length in self._costs

    def gain(self, length: int, other: int, tokens: list[float]) -> float:
        return tokens[length] / tokens[other] * self._costs[other] / self._costs[length]

    def _is_near(self, length: int) -> bool:
        return abs(length - self.best) == 1

    def _is_due(self, length: int, tokens: list[float]) -> bool:
        if self._is_near(length):
            return self._near_wait <= 0
        return length != self.best and self._far_wait <= 0 and self._can_afford(length, tokens)

    def _can_afford(self, length: int, tokens: list[float]) -> bool:
        """A first trial waits until the budget covers it, going by the costs of shorter lengths."""
        low, high = min(self._costs), max(self._costs)
        if length <= high or not self.has_compared:
            return True
        slope = (self._costs[high] - self._costs[low]) / (high - low)
        cost = (self._costs[high] + slope * (length - high)) / self._costs[self.best]
        lost = (_TRIAL_TIMES + 1) * (tokens[self.best] / tokens[length] * cost - 1)
        return lost <= _UNTRIED_BUDGET * self._steps

    def _end(self, trial: _Trial, tokens: list[float]) -> None:
        self._trial, length = None, trial.length
        self._queue.remove(length)
        self._queue.append(length)
        if trial.seconds:
            ratios = self._ratios.setdefault(length, deque(maxlen=6))
            ratios.extend(x / median_low(self._pace) for x in trial.seconds)
            self._costs[length] = median_low(ratios)
        lost = trial.steps * (self.gain(self.best, length, tokens) - 1) if trial.seconds else 0
        untried = [x for x in self._lengths if x not in self._costs]
        if not self._is_near(length):
            budget = _UNTRIED_BUDGET if untried else _FAR_BUDGET
            self._far_wait = max(_LEAST_WAIT, lost / budget)
        elif not trial.seconds or not any(map(self._is_near, untried)):
            self._near_wait = max(_LEAST_WAIT, min(lost / _NEAR_BUDGET, _MOST_NEAR_WAIT))
        self._pace.clear()


class LengthPolicy:
    """Call ``choose`` as each step is scheduled, and ``observe`` as each ends, in that order."""

    def __init__(self, lengths: range, clock: Callable[[], float] = time.perf_counter) -> None:
        self._lengths, self._clock = lengths, clock
        self._acceptance = Acceptance(lengths[-1])
        self._tokens = self._acceptance.tokens_per_step()
        #: By power of two.
        self._loads: dict[int, _Load] = {}
        self._load = _Load(lengths, min(_FIRST_LENGTH, lengths[-1]))
        self._length, self._ended = self._load.best, clock()
        #: Steps scheduled and not yet ended, and how many of the latest were all alike.
        self._in_flight = self._alike = 0

    @property
    def best(self) -> int:
        return self._load.best

    @property
    def tokens_per_step(self) -> float:
        return self._tokens[self._load.best]

    @property
    def speed_up(self) -> float | None:
        """The best length's speed over that of length 0, once that has been timed at this load."""
        load = self._load
        return load.gain(load.best, 0, self._tokens) if load.has_timed(0) else None

    def choose(self, requests: int, *, is_typical: bool) -> int:
        """A step that is not typical, such as one with a prompt, is not timed."""
        power = (requests - 1).bit_length()
        if power not in self._loads:
            known = [x for x, load in self._loads.items() if load.has_compared]
            nearest = self._loads[min(known, key=lambda x: abs(x - power))] if known else self._load
            lengths = range(self._lengths[0], min(self._lengths[-1], MOST_TESTED >> power or 1) + 1)
            self._loads[power] = _Load(lengths, min(nearest.best, lengths[-1]))
        if self._loads[power] is not self._load:
            self._load, self._alike = self._loads[power], 0
            self._load.resume()
        length = self._load.next_length(self._tokens)
        self._alike = (self._alike + 1 if length == self._length else 1) if is_typical else 0
        self._length, self._in_flight = length, self._in_flight + 1
        return length

    def observe(self, results: Results) -> None:
        before, self._ended = self._ended, self._clock()
        # The time between two ends has work of the step before, and of those scheduled since.
        seconds = self._ended - before if self._alike > self._in_flight else None
        self._in_flight -= 1
        self._acceptance.add_step(results)
        self._tokens = self._acceptance.tokens_per_step()
        self._load.add_step(self._length, seconds, self._tokens)

    def skip(self) -> None:
        """In place of ``choose`` and ``observe``, for a step whose length was set otherwise."""
        self._alike = 0
