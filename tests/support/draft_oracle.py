"""Holds every single draft of an engine against a plain-PyTorch head and a plain-Python lookup.

The lengths follow a script, in place of the policy. The target has so few tokens that its text
repeats, though seldom for long, so that matches are taken, broken off and rejected.
"""

import itertools
import json
import tempfile
from array import array
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import torch

from eagle_patch_reference import engine
from eagle_patch_reference.pairs import DEFAULT_IDS, Pair
from eagle_patch_reference.process import in_child

LONGEST = 3
_SCRIPT = (3, 0, 0, 2, 1, 0, 3, 1, 2, 2, 0, 0, 0, 3, 3)
_VOCABULARY = 12
#: What is tested after the head's tokens, if a match was expected and did not come.
_FILLING = [0] * 15


@dataclass(frozen=True)
class Oracle:
    pair: Pair
    #: ``[prompt][index of the newest token]``: what the head drafts there, as far as it is right.
    guesses: list


def build(workshop, family="qwen2"):
    def oracle():
        target = workshop.target(family, vocab_size=_VOCABULARY, new_tokens=40)
        head, trace = target.eagle3_head(draft_vocab_size=_VOCABULARY), target.trace
        pair = super(type(workshop), workshop).attentive(target, head, steps=LONGEST)
        with torch.no_grad():
            guesses = head.logits(head(trace.tokens, trace.aux(DEFAULT_IDS), LONGEST)).argmax(-1)
        return Oracle(pair, guesses.permute(1, 2, 0).roll(1, dims=1).tolist())

    return workshop.once(oracle, (), {}, key=family)


def draft_every_match():
    """A tiny model's step costs as much as a token, so the policy would seldom draft."""
    from eagle_patch.draft_control.lookup_length import LookupPolicy

    LookupPolicy.choose = lambda policy, matched, *_: matched


def follow_the_script():
    from eagle_patch.draft_control.length import LengthPolicy

    script = itertools.cycle(_SCRIPT)
    LengthPolicy.choose = lambda policy, *_, **__: min(next(script), policy._lengths[-1])
    LengthPolicy.observe = lambda *_: None
    draft_every_match()


def remember(pair):
    """As if each request began with all that the target says when it is given no options."""
    from eagle_patch.draft_control.suffix import Text

    rows = zip(pair.prompts, pair.completions, strict=True)
    earlier = array("i", (token for prompt, answer in rows for token in prompt + answer))
    start = Text.__init__

    def start_with_it(text, tokens, first=0):
        start(text, tokens, first - len(earlier))
        text._bytes += earlier

    Text.__init__ = start_with_it


def _watch(log):
    """The engine's process and its workers inherit all this when they are forked."""
    from eagle_patch.draft_control.drafter import Follower
    from eagle_patch.draft_control.scheduler import DraftControl

    def write(**entry):
        with log.open("a") as file:
            print(json.dumps(entry), file=file)

    follow_the_script()
    schedule, update = DraftControl.after_schedule, DraftControl.before_update
    draft = Follower.draft

    def watched_schedule(control, scheduled):
        schedule(control, scheduled)
        requests = control._scheduler.requests
        scheduled.known = {x: requests[x].num_tokens for x in scheduled.num_scheduled_tokens}

    def watched_update(control, scheduled, output):
        for name, tokens in zip(output.req_ids, output.sampled_token_ids, strict=False):
            request = control._scheduler.requests.get(name)
            if request and len(tokens) and not request.is_finished():
                write(
                    prompt=request.num_prompt_tokens,
                    known=None if control._sets_drafts else scheduled.known[name],
                    length=scheduled.eagle_patch_order.length,
                    tested=len(scheduled.scheduled_spec_decode_tokens.get(name, ())),
                    generated=len(tokens),
                )
        update(control, scheduled, output)

    def watched_draft(follower, call, *rest):
        model, order, calls = call.instance.model, follower._order, Counter()
        if not (order and isinstance(model, torch.nn.Module) and any(model.children())):
            return draft(follower, call, *rest)
        with (
            model.register_forward_hook(lambda *_: calls.update(["passes"])),
            model.logits_processor.register_forward_hook(lambda *_: calls.update(["logits"])),
        ):
            drafts = draft(follower, call, *rest)
        write(work=(order.length, calls["passes"], calls["logits"]))
        return drafts

    DraftControl.after_schedule, DraftControl.before_update = watched_schedule, watched_update
    Follower.draft = watched_draft


def ours(llm):
    """Our metrics' values, by their short name and their last label."""
    found = {}
    for metric in llm.get_metrics():
        if metric.name.startswith("vllm:eagle_patch_"):
            own = [v for k, v in metric.labels.items() if k not in ("model_name", "engine")]
            found[(metric.name.removeprefix("vllm:eagle_patch_"), *own)] = metric.value
    return found


def _generate(arguments, pair, folder):
    """Without lookup, and then with it."""
    from eagle_patch.cli.bench.timing import draft_with

    log = Path(folder, "log")
    _watch(log)
    llm, rounds = engine.start(arguments), []
    for uses_lookup in (False, True):
        draft_with(llm, None, uses_lookup)
        log.write_text("")
        completions = engine.complete(llm, pair.prompts, len(pair.completions[0])).completions
        draft_with(llm, None, False)  # a call waits for the step in flight
        rounds.append((completions, list(map(json.loads, log.read_text().splitlines()))))
    return rounds, ours(llm)


class _PlainLookup:
    def __init__(self, text, prompt, sizes, longest):
        self._text, self._prompt, self._sizes, self._longest = text, prompt, sizes, longest
        self._expected = self._left_at = None

    def _search(self, text, start, stop):
        """The length of the longest match between the two, and where the first such ends."""
        places = itertools.product(self._sizes, range(min(stop, len(text) - 1) + 1))
        fits = ((n, end) for n, end in places if end - n >= max(start, 0))
        found = ((n, end) for n, end in fits if text[end - n : end] == text[-n:])
        return max(found, key=lambda x: x[0], default=(0, 0))

    def draft(self, known, newest):
        """After the token at index ``newest``, if the first ``known`` were there to search."""
        text = self._text[:known]
        if self._expected and self._expected[known - 1] != text[-1]:
            self._expected = None
            if known - self._began > 6:
                self._left_at = known - 1 - self._distance
        if not self._expected and known > self._prompt:
            length, end = self._search(text, 0, known)
            if self._left_at is not None:
                near, near_end = self._search(text, self._left_at - 4, self._left_at + 16)
                length, end = (near + 4, near_end) if 0 < near == length else (length, end)
            if length:
                self._began, self._distance = known - length, known - end
                self._expected = text + text[end:] * len(self._text)
        if self._expected and self._expected[newest] == self._text[newest]:
            return self._expected[newest + 1 :][: self._longest]
        return None


def _held_against(oracle, steps, uses_lookup, is_exact, has_head):
    """Asserts each draft's count, and returns the tested and the accepted tokens by source."""
    pair, totals = oracle.pair, Counter()
    sizes, longest = ((4, 8, 16, 32), LONGEST) if has_head else ((1, 2, 3, 4, 8, 16, 32), 15)
    for prompt, completion, guesses in zip(
        pair.prompts, pair.completions, oracle.guesses, strict=True
    ):
        text, newest = prompt + completion, len(prompt) - 1
        lookup = _PlainLookup(text, len(prompt), sizes, longest)
        own = [x for x in steps if x.get("prompt") == len(prompt)]
        for made, tried in itertools.pairwise(own):
            newest += made["generated"]
            known = made["known"] or newest + 1
            found = lookup.draft(known, newest) if uses_lookup else None
            draft = found or [*guesses[newest][: made["length"]], *_FILLING]
            tested, accepted = min(tried["tested"], len(draft)), tried["generated"] - 1
            source = "lookup" if found else "head"
            totals.update(
                {("drafted_tokens", source): tested, ("accepted_tokens", source): accepted}
            )
            if len(truth := text[newest + 1 :]) <= longest:
                continue  # it may be accepted past the end, which the oracle does not have
            right = next((i for i in range(tested) if draft[i] != truth[i]), tested)
            assert accepted == right, (source, len(prompt), newest, made, tried)
            wanted = LONGEST if found else made["length"]
            is_free = uses_lookup and not (is_exact and has_head)
            assert tested == wanted or is_free, (source, made, tried)
            totals["lengths", tested] += 1
    return totals


def assert_every_draft_right(oracle, env=None, shortens=True, **options):
    """``shortens`` is whether the drafter's passes can be counted, and must be the fewest.

    With ``speculative_config=None`` there is no head.
    """
    pair, has_head = oracle.pair, options.get("speculative_config", {}) is not None
    arguments = engine.arguments(pair, enable_prefix_caching=False, **options)
    with tempfile.TemporaryDirectory() as folder:
        settings = {"EAGLE_PATCH": "1", "EAGLE_PATCH_LOOKUP": "1", "VLLM_CACHE_ROOT": folder}
        outcome = in_child(_generate, arguments, pair, folder, env=settings | (env or {}))
    assert outcome.error is None, outcome.log
    (rounds, metrics), totals = outcome.value, Counter()
    for uses_lookup, (completions, steps) in enumerate(rounds):
        assert completions == pair.completions
        is_exact = options.get("async_scheduling") is False
        totals += _held_against(oracle, steps, uses_lookup, is_exact, has_head)
        # Later releases draft nothing in a step whose requests all end.
        work = {tuple(x["work"]) for x in steps if "work" in x} - {(n, 1, 0) for n in (1, 2, 3)}
        assert not (shortens and has_head) or work == {(0, 1, 0), (1, 1, 1), (2, 2, 2), (3, 3, 3)}
    assert all(totals["lengths", length] for length in range(LONGEST + 1) if has_head)
    for source in ("head", "lookup") if has_head else ("lookup",):
        drafted, accepted = (("drafted_tokens", source), ("accepted_tokens", source))
        assert 10 < totals[accepted] < totals[drafted], "it must both accept and reject"
        assert (metrics[drafted], metrics[accepted]) == (totals[drafted], totals[accepted])
    return outcome
