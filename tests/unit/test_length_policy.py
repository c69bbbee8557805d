"""The draft-length policy, against a simulated engine with a fake clock."""

import random
from collections import Counter, deque

import pytest

from eagle_patch.draft_control.length import LengthPolicy

LONGEST = 5
#: By length, the seconds of a step. The longest alone has a full graph in the last.
COSTS = {
    "memory-bound": [1 + 0.12 * n for n in range(6)],
    "compute-bound": [1 + 0.9 * n for n in range(6)],
    "in-between": [1 + 0.35 * n for n in range(6)],
    "one-graph": [1, 1.9, 2.0, 2.1, 2.2, 1.4],
}


def rates(costs, acceptance):
    return [sum(acceptance**i for i in range(n + 1)) / cost for n, cost in enumerate(costs)]


class Engine:
    def __init__(self, seed=0, in_flight=1, lengths=range(LONGEST + 1)):
        self.now, self.random, self._in_flight = 0.0, random.Random(seed), in_flight
        self.policy = LengthPolicy(lengths, lambda: self.now)
        self._queue, self._drafted = deque(), 0
        self.lengths = Counter()

    def run(self, steps, requests, costs, acceptance, slowing=0.0, prompts=0.0):
        """Returns the speed, as a share of the best fixed length's."""
        tokens = seconds = 0
        for step in range(steps):
            while len(self._queue) < self._in_flight:
                has_prompt = self.random.random() < prompts
                length = self.policy.choose(requests, is_typical=not has_prompt)
                self._queue.append((length, has_prompt))
            (length, has_prompt), tested = self._queue.popleft(), self._drafted
            accepted = [self._accepted(tested, acceptance) for _ in range(requests)]
            noise = self.random.uniform(0.96, 1.04) * (5 if self.random.random() < 0.01 else 1)
            self.now += costs[tested] * noise * (1 + slowing * step) + 20 * has_prompt
            self.policy.observe(Counter((tested, x) for x in accepted if tested))
            self._drafted = length
            self.lengths[length] += 1
            tokens += sum(acceptance**i for i in range(tested + 1))
            seconds += costs[tested]
        return tokens / seconds / max(rates(costs, acceptance))

    def _accepted(self, tested, acceptance):
        return next((i for i in range(tested) if self.random.random() >= acceptance), tested)


@pytest.mark.parametrize("in_flight", [1, 2])
@pytest.mark.parametrize("requests", [1, 32])
@pytest.mark.parametrize("acceptance", [0, 0.45, 0.8])
@pytest.mark.parametrize("costs", COSTS)
def test_it_comes_close_to_the_best_fixed_length(costs, acceptance, requests, in_flight):
    engine = Engine(in_flight=in_flight)
    engine.run(200, requests, COSTS[costs], acceptance)
    # With a useless head every trial is a loss, but it is the only way to see a recovery.
    assert engine.run(1500, requests, COSTS[costs], acceptance) > (0.95 if acceptance else 0.93)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ((1, "memory-bound", 0.7), (32, "compute-bound", 0.7)),
        ((32, "compute-bound", 0.7), (2, "memory-bound", 0.7)),
        ((8, "in-between", 0), (8, "in-between", 0.85)),
        ((1, "in-between", 0), (1, "in-between", 0.85)),
        ((8, "in-between", 0.85), (8, "in-between", 0)),
        ((32, "compute-bound", 0.7), (4, "one-graph", 0.7)),
    ],
    ids=str,
)
def test_it_settles_within_200_steps_of_a_change(before, after, seed):
    engine = Engine(seed)
    for steps, (requests, costs, acceptance) in ((600, before), (200, after)):
        engine.run(steps, requests, COSTS[costs], acceptance)
    speeds = rates(COSTS[costs], acceptance)
    assert speeds[engine.policy.best] > 0.9 * max(speeds)


def test_prompts_and_growing_contexts_do_not_mislead_it():
    engine, costs = Engine(), COSTS["in-between"]
    assert engine.run(2000, 16, costs, 0.7, slowing=0.002, prompts=0.15) > 0.94


def test_a_load_that_it_has_met_needs_no_second_search():
    engine = Engine()
    for requests, costs in ((32, "compute-bound"), (1, "memory-bound")):
        engine.run(300, requests, COSTS[costs], 0.5)
    engine.run(1, 32, COSTS["compute-bound"], 0.5)
    assert engine.policy.best == 0


@pytest.mark.parametrize("acceptance", [0, 0.35])
def test_a_short_burst_at_a_new_load_loses_little_to_trials(acceptance):
    engine = Engine()
    for requests, costs in ((8, "compute-bound"), (1, "memory-bound")):
        engine.run(300, requests, COSTS[costs], acceptance)
    assert engine.run(96, 32, COSTS["compute-bound"], acceptance) > 0.94


def test_its_estimate_of_the_speed_up():
    engine, costs = Engine(), COSTS["memory-bound"]
    assert engine.policy.speed_up is None
    engine.run(400, 32, costs, 0.7)
    assert engine.policy.speed_up == pytest.approx(max(rates(costs, 0.7)), rel=0.08)


def test_it_keeps_to_its_range():
    engine = Engine(lengths=range(1, 3))
    engine.run(500, 4, COSTS["compute-bound"], 0)
    assert engine.lengths.keys() == {1, 2} and engine.policy.best == 1
