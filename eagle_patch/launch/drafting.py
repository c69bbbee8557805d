"""What a user has asked of the drafting itself: its length, and lookup."""

from collections.abc import Mapping
from dataclasses import dataclass

from eagle_patch import EaglePatchError

LENGTH, LOOKUP = "EAGLE_PATCH_DRAFT_LENGTH", "EAGLE_PATCH_LOOKUP"
_ON, _OFF = ("1", "true", "yes", "on"), ("", "0", "false", "no", "off")


@dataclass(frozen=True, kw_only=True)
class Drafting:
    #: Whether ``num_speculative_tokens`` was left to us.
    has_defaults: bool = False
    asks_for_auto: bool = False
    #: For the head, if it is to draft fewer than ``num_speculative_tokens``.
    fixed_length: int | None = None
    #: None unless the user has said.
    uses_lookup: bool | None = None
    #: ``disable_by_batch_size``.
    most_requests: int | None = None
    #: The option with which vLLM varies the length itself, if one is set.
    vllms_tuning: str | None = None
    #: The option with which drafts are tested against the head's probabilities, if one is set.
    probabilistic_by: str | None = None
    #: ``parallel_drafting``.
    is_parallel: bool = False

    @property
    def is_asked_for(self) -> bool:
        return self.asks_for_auto or bool(self.uses_lookup) or self.fixed_length is not None

    @property
    def is_tuned(self) -> bool:
        """Lookup asks for it too: ``num_speculative_tokens`` is then too long for the head."""
        return self.is_asked_for and self.fixed_length is None and not self.vllms_tuning


@dataclass(frozen=True)
class Switch:
    """What asks for speculation in a launch that names no method."""

    is_auto: bool
    lookup: bool | None

    @property
    def allows_lookup(self) -> bool:
        return self.lookup is not False

    @property
    def demands_lookup(self) -> bool:
        return bool(self.lookup)

    def __str__(self) -> str:
        return "EAGLE_PATCH=auto" if self.is_auto else f"{LOOKUP}=1"


def chosen_in(environment: Mapping[str, str]) -> Drafting:
    length, lookup = (environment.get(x, "").strip().lower() for x in (LENGTH, LOOKUP))
    if length not in ("", "auto") and not length.isdecimal():
        raise EaglePatchError(
            f"{LENGTH}={length!r} is not a draft length. Set it to auto, or to a whole number.",
            code="bad-setting",
        )
    if lookup not in _ON + _OFF:
        raise EaglePatchError(
            f"{LOOKUP}={lookup!r} is neither on nor off. Set it to 1 or 0.", code="bad-setting"
        )
    return Drafting(
        asks_for_auto=length == "auto",
        fixed_length=int(length) if length.isdecimal() else None,
        uses_lookup=lookup in _ON if lookup else None,
    )
