"""What the scheduler tells the drafter with each step. Every rank gets the same, and so agrees."""

from dataclasses import dataclass
from typing import NamedTuple

from eagle_patch.seams.views import Scheduled

_ATTRIBUTE = "eagle_patch_order"


class Offer(NamedTuple):
    """How a request's text goes on, if it keeps following an earlier place.

    The scheduler does not yet know the tokens of the steps in flight. So the drafter checks the
    newest one against the offer, on the device, and takes those after it as the draft.
    """

    #: The index in the request of the first of the tokens.
    start: int
    #: A character for each, which is the quickest form to cut, to send and to make a tensor of.
    tokens: str
    #: How many are worth testing.
    length: int

    def has(self, index: int, token: int, room: int) -> bool:
        """Whether ``token`` is at ``index``, with ``room`` more after it."""
        offset = index - self.start
        return 0 <= offset < len(self.tokens) - room and self.tokens[offset] == chr(token)


@dataclass
class Order:
    #: How many tokens the head is to draft.
    length: int
    #: By request.
    offers: dict[str, Offer]
    #: Whether the policy chose the length, and so awaits the result.
    is_tuned: bool


def attach(scheduled: Scheduled, order: Order) -> None:
    setattr(scheduled, _ATTRIBUTE, order)


def order_of(scheduled: Scheduled) -> Order | None:
    return getattr(scheduled, _ATTRIBUTE, None)
