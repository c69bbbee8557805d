"""Lookup alone on a simulated engine, whose texts repeat or not, and whose costs are known."""

import random

import pytest

from eagle_patch.draft_control.length import MOST_TESTED, LengthPolicy
from eagle_patch.draft_control.lookup import Lookup

_LONGEST = 15
#: A step's time, for its requests and the draft tokens that it tests.
COSTS = {
    "bound by memory": lambda requests, drafted: 15 + 0.02 * (requests + drafted),
    "bound by arithmetic": lambda requests, drafted: 1 + requests + drafted,
    "loses its graph": lambda requests, drafted: 6 if drafted else 2,
}


class Request:
    def __init__(self, rng, edits):
        """The answer is the prompt, with that share of its tokens replaced."""
        prompt = [rng.randrange(300) for _ in range(3000)]
        self.whole = prompt + [rng.randrange(300) if rng.random() < edits else x for x in prompt]
        self._all_token_ids, self.num_prompt_tokens = self.whole[:3001], 3000

    num_tokens = property(lambda self: len(self._all_token_ids))

    def is_finished(self):
        return False

    def test(self, draft):
        truth = self.whole[self.num_tokens :][: len(draft) + 1]
        right = next((i for i, token in enumerate(draft) if token != truth[i]), len(draft))
        self._all_token_ids += truth[: right + 1]
        return right + 1


def simulate(cost, count, edits, steps=150):
    """The speed-up, the policy's own estimate of it, and the most tokens tested in a step."""
    rng = random.Random(0)
    requests = {str(x): Request(rng, edits) for x in range(count)}
    lookup, now, tokens, most = Lookup(requests, _LONGEST, lag=0), 0, 0, 0
    lookup.takes_any, lookup.policy._clock, lookup.policy._ended = True, lambda: now, 0
    for _ in range(steps):
        drafts = lookup.put_into(list(requests), [[]] * count)
        lengths = lookup.lengths(count, (0, 1), is_tuned=True)
        tested = [draft[: lengths.get(x, 0)] for x, draft in zip(requests, drafts, strict=True)]
        generated, drafted = (
            sum(map(Request.test, requests.values(), tested)),
            sum(map(len, tested)),
        )
        now += cost(count, drafted) * rng.lognormvariate(0, 0.03)
        tokens, most = tokens + generated, max(most, drafted)
        lookup.policy.observe(count, drafted, generated / count)
        lookup.follow(requests, None)
    return tokens / now / (count / cost(count, 0)), lookup.policy.speed_up, most


@pytest.mark.parametrize("cost", COSTS)
@pytest.mark.parametrize("count", [1, 32])
def test_text_that_repeats_only_by_chance_loses_almost_nothing(cost, count):
    assert simulate(COSTS[cost], count, edits=1, steps=600)[0] > 0.97


@pytest.mark.parametrize(
    ("cost", "least"),
    [("bound by memory", 4.5), ("loses its graph", 1.7), ("bound by arithmetic", 0.93)],
)
def test_edited_text_gains_what_the_costs_allow_and_the_estimate_says_so(cost, least):
    speed_up, estimate, _ = simulate(COSTS[cost], 8, edits=0.03)
    assert speed_up > least and estimate == pytest.approx(speed_up, rel=0.2)


@pytest.mark.parametrize(("count", "matched", "head"), [(256, 146, 4), (128, 100, 3), (2000, 9, 1)])
def test_lookup_takes_only_the_room_that_the_head_leaves(count, matched, head):
    rng = random.Random(0)
    requests = {str(x): Request(rng, edits=0) for x in range(matched)}
    lookup = Lookup(requests, _LONGEST, lag=0)
    for _ in range(40):
        for request in requests.values():
            request.test([])
        lookup.follow(requests, None)
    lookup.make_offers()
    lookup.policy.choose = lambda lengths, *rest: lengths.clip(max=_LONGEST)
    longer = lookup.lengths(count, (head, 1), is_tuned=True)
    tested = head * (count - len(longer)) + sum(longer.values())
    assert 0.9 * MOST_TESTED < tested <= max(MOST_TESTED, count)


def test_a_step_tests_no_more_tokens_than_there_is_memory_for():
    assert 700 < simulate(lambda *_: 1, 128, edits=0, steps=40)[2] <= MOST_TESTED
    policy, lengths = LengthPolicy(range(9), iter(range(10**6)).__next__), set()
    for _ in range(500):
        lengths.add(length := policy.choose(512, is_typical=True))
        policy.observe({(length, length): 32})
    assert lengths == {0, 1, 2}
