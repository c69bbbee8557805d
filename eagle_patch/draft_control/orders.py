"""What the scheduler tells the drafter with each step. Every rank gets the same, and so agrees."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from eagle_patch.seams.views import Scheduled

_ATTRIBUTE = "eagle_patch_order"


class Offers(NamedTuple):
    """How some requests' texts go on, if each keeps following an earlier place.

    The scheduler does not yet know the tokens of the steps in flight. So the drafter checks the
    newest one against the offer, on the device, and takes those after it as the draft.
    """

    names: list[str]
    #: Arrays with a row for each: the index in the request of the first token, and the tokens.
    starts: Any
    tokens: Any


@dataclass
class Order:
    #: How many tokens the head is to draft.
    length: int
    offers: Offers | None
    #: Whether the policy chose the length, and so awaits the result.
    is_tuned: bool
    #: The tokens that this step tests beyond the head's. None if it also reads a prompt.
    looked_up: int | None


def attach(scheduled: Scheduled, order: Order) -> None:
    setattr(scheduled, _ATTRIBUTE, order)


def order_of(scheduled: Scheduled) -> Order | None:
    return getattr(scheduled, _ATTRIBUTE, None)
