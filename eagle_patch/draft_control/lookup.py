"""The scheduler's half of lookup: it finds the matches, and learns which have become drafts."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, compress, islice
from typing import Any

import numpy as np

from eagle_patch.draft_control.length import MOST_TESTED
from eagle_patch.draft_control.lookup_length import LookupPolicy
from eagle_patch.draft_control.matches import Matches, newest_of
from eagle_patch.draft_control.orders import Offers
from eagle_patch.draft_control.suffix import Text
from eagle_patch.seams.views import Request

#: Requests take turns, so that a step's cost does not grow with the load.
_SEARCHES_PER_STEP = 8
#: After a shorter match, a head guesses better.
_SURE = 4
#: A request that has followed a longer one is likely to find another, and is searched first.
_LONG = 6
_FINISHED = Text([-1])


class Lookup:
    def __init__(self, requests: Mapping[str, Request], longest: int, lag: int) -> None:
        self._requests, self._longest = requests, longest
        self._texts: dict[str, Text] = {}
        self._matches = Matches(longest)
        self.policy = LookupPolicy(longest, lag)
        self._turn = 0
        #: Whether short matches count too. That takes the policy, and a head that is off.
        self.takes_any = False
        #: The requests whose next draft is not the head's.
        self.taken: set[str] = set()

    def follow(self, batch: Collection[str], offers: Offers | None) -> None:
        """Once a step has ended: move the matches on, and look for new ones."""
        matches, broken = self._matches, []
        newest = matches.newest() if matches.texts else None
        if offers:
            self._note_taken(offers, batch, newest if offers.names == [*matches.texts] else None)
        if newest:
            before, holds = matches.lengths.copy(), matches.advance(*newest)
            self.policy.add_matches(before, matches.lengths, holds)
            if not holds.all():
                broken = matches.leave(~holds & (matches.lengths > _LONG))
                matches.keep(holds)
        first = self._turn if self._turn < len(batch) else 0
        self._turn = first + max(_SEARCHES_PER_STEP - len(broken), 0)
        due = islice(chain(broken, islice(batch, first, None)), _SEARCHES_PER_STEP)
        texts = {x: text for x in due if x not in matches.texts and (text := self._text_of(x))}
        matches.search(texts, 1 if self.takes_any else _SURE)

    def put_into(self, names: Sequence[str], drafts: Iterable[list[int]]) -> list[list[int]]:
        """For a scheduler that knows the newest tokens: the drafts, with those that it finds."""
        if not (offers := self._offer(self._longest)):
            return list(drafts)
        found = dict(zip(offers.names, offers.tokens.tolist(), strict=True))
        self.taken.update(found.keys() & names)
        return list(map(found.get, names, drafts))

    def make_offers(self) -> Offers | None:
        """Two steps may end before one is used, each with a whole draft and one token more."""
        return self._offer(3 * self._longest + 2)

    def lengths(self, requests: int, head: tuple[int, float], *, is_tuned: bool) -> dict[str, int]:
        """How much to test, for the requests whose offer is worth more than the head's length."""
        matches = self._matches
        if not (matches.texts and requests):
            return {}
        matched = matches.lengths * matches.is_offered
        lengths = (
            self.policy.choose(matched, requests, head)
            if is_tuned
            else np.minimum(matched, self._longest)
        )
        beyond, room = (lengths - head[0]).clip(0), max(MOST_TESTED - head[0] * requests, 0)
        if is_tuned and beyond.sum() > room:
            lengths = np.minimum(lengths, max(head[0] + room // np.count_nonzero(beyond), 1))
        pairs = zip(matches.texts, lengths.tolist(), strict=True)
        return dict(compress(pairs, (lengths > head[0]).tolist()))

    def forget(self, names: Collection[str]) -> None:
        for name in names:
            self._texts.pop(name, None)
            self.taken.discard(name)
        if not self._matches.texts.keys().isdisjoint(names):
            self._matches.drop(names)

    def rest(self) -> None:
        """Nothing is offered or tested until there are new matches."""
        if self._matches.texts:
            self._matches.drop(self._matches.texts)

    def _note_taken(
        self, offers: Offers, batch: Collection[str], newest: tuple[Any, Any] | None
    ) -> None:
        """Repeat the drafter's check, to learn which offers it took."""
        texts = (self._texts.get(name, _FINISHED) for name in offers.names)
        indices, tokens = newest or newest_of([text.tokens for text in texts])
        offsets = indices - offers.starts
        nearest = offsets % (offers.tokens.shape[1] - self._longest)
        follows = (offsets == nearest) & (offers.tokens[np.arange(len(tokens)), nearest] == tokens)
        self.taken.update(filter(batch.__contains__, compress(offers.names, follows.tolist())))

    def _offer(self, count: int) -> Offers | None:
        shortest = self.policy.shortest if self.takes_any else _SURE
        return self._matches.offer(shortest, count) if self._matches.texts else None

    def _text_of(self, name: str) -> Text | None:
        request = self._requests.get(name)
        if not request or request.num_tokens == request.num_prompt_tokens or request.is_finished():
            return None
        if name not in self._texts:
            # The list itself, since its public view is several times slower to read.
            self._texts[name] = Text(request._all_token_ids, _end_of_pictures(request))
        return self._texts[name]


def _end_of_pictures(request: Request) -> int:
    """Their placeholders must not come back as drafts."""
    features = getattr(request, "mm_features", None) or ()
    places = [x.mm_position for x in features] or getattr(request, "mm_positions", [])
    return max((place.offset + place.length for place in places), default=0)
