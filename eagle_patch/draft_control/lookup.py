"""The scheduler's half of lookup: it finds the matches, and learns which the drafter has taken."""

from collections.abc import Iterator, Mapping
from itertools import islice

from eagle_patch.draft_control.orders import Offer
from eagle_patch.draft_control.suffix import SuffixMatcher
from eagle_patch.seams.views import Request

#: Requests take turns, so that a step's cost does not grow with the load.
_SEARCHES_PER_STEP = 8
_MATCHER = "_eagle_patch_matcher"


class Lookup:
    def __init__(self, requests: Mapping[str, Request], longest: int) -> None:
        self._requests, self._longest = requests, longest
        #: Each request's newest.
        self._offers: dict[str, Offer] = {}
        self._turn = 0
        #: The requests whose next draft is not the head's.
        self.taken: set[str] = set()

    def make_offers(self, batch: Mapping[str, int], *, is_on: bool) -> dict[str, Offer]:
        """Find matches for the requests of a step that is being scheduled."""
        if not is_on:
            self._offers.clear()
            return {}
        first = self._turn if self._turn < len(batch) else 0
        self._turn = first + _SEARCHES_PER_STEP
        following = (name for name in self._offers if name in batch)
        offers = {}
        for name in dict.fromkeys((*following, *islice(batch, first, self._turn))):
            self._offers.pop(name, None)
            if offer := self._offer(self._requests[name]):
                offers[name] = offer
        self._offers |= offers
        return offers

    def likely_lengths(self) -> Iterator[tuple[str, int]]:
        """The draft length for each request that still follows its offer, as far as is known."""
        for name, offer in self._offers.items():
            request = self._requests.get(name)
            if request and (request.num_tokens == offer.start or self._follows(request, offer)):
                yield name, offer.length

    def note_taken(self, offers: Mapping[str, Offer]) -> None:
        """Repeat the drafter's check once the step has ended, to learn which offers it took."""
        for name, offer in offers.items():
            if (request := self._requests.get(name)) and self._follows(request, offer):
                self.taken.add(name)

    def forget(self, name: str) -> None:
        self._offers.pop(name, None)
        self.taken.discard(name)

    def _follows(self, request: Request, offer: Offer) -> bool:
        return offer.has(request.num_tokens - 1, request.all_token_ids[-1], self._longest)

    def _offer(self, request: Request) -> Offer | None:
        if request.num_computed_tokens < request.num_prompt_tokens:
            return None
        if _MATCHER not in vars(request):
            vars(request)[_MATCHER] = SuffixMatcher(), _end_of_pictures(request)
        matcher, skipped = vars(request)[_MATCHER]
        matcher.extend(request.all_token_ids[skipped + len(matcher) :])
        if not matcher.matched:
            matcher.search()
        if not matcher.matched:
            return None
        # Two steps may end before it is used, each with a whole draft and one token more.
        tokens = matcher.continuation(3 * self._longest + 2)
        return Offer(request.num_tokens, tokens, min(matcher.matched, self._longest))


def _end_of_pictures(request: Request) -> int:
    """Their placeholders must not come back as drafts."""
    features = getattr(request, "mm_features", None) or ()
    places = [x.mm_position for x in features] or getattr(request, "mm_positions", [])
    return max((place.offset + place.length for place in places), default=0)
