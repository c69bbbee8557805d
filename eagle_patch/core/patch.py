"""The patch record. It says all that its patch does, since all checks go by it."""

import enum
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from eagle_patch.core.hooks import Hook
from eagle_patch.core.signs import Shape, Sign

_Launch = TypeVar("_Launch", contravariant=True)


class Harm(enum.Enum):
    """What becomes of a launch that needs a patch and does not get it."""

    WRONG_ANSWERS = "wrong answers"
    CRASH = "a crash"
    FEWER_DRAFTS = "fewer accepted drafts"
    SLOWER = "less speed or insight"


@dataclass(frozen=True)
class Gap:
    """Which builds of vLLM have the fault, or lack the feature."""

    #: Such as ``">=0.11.0,<0.14.0"``. Empty for all.
    releases: str = ""
    #: The code that the patch was written for. Where that has changed, the gap counts as closed.
    sign: Sign | None = None
    #: vLLM's own fix. If it is known, only this closes the gap, and any other change is drift.
    fix: Sign | None = None


class Variant:
    """The hooks for one shape of vLLM's code. A build gets each variant whose gap it has."""

    def __init__(self, gap: Gap, *hooks: "Part") -> None:
        self.gap, self.hooks = gap, hooks


Part = Hook | Variant


def hooks_in(parts: Iterable[Part]) -> Iterator[Hook]:
    """Those of every variant."""
    for part in parts:
        yield from hooks_in(part.hooks) if isinstance(part, Variant) else (part,)


def moved(release: str, is_moved: Sign, before: Part, after: Part) -> Variant:
    """For code that ``release`` has moved. Every build gets one of the two."""
    return Variant(
        Gap(),
        Variant(Gap(f"<{release}", Shape(~is_moved)), before),
        Variant(Gap(f">={release}", Shape(is_moved)), after),
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class Patch(Generic[_Launch]):
    name: str
    #: What the user gets, as a phrase.
    gives: str
    without_it: Harm
    #: The launches that its steps run for.
    needed_by: Callable[[_Launch], bool] = lambda launch: True
    gap: Gap = Gap()
    #: Every function that it wraps or relies on, on classes and on instances.
    hooks: tuple[Part, ...]
    #: A link to the upstream fix or report, or a sentence on why there is none.
    upstream: str = "No upstream report or fix is known."
    #: A platform whose own runner bypasses a correction of vLLM's has no need of it. It does need
    #: a feature that the launch has asked for.
    is_feature: bool = False
    #: Why a launch that needs it cannot work even so, each with the way out.
    refusals: Callable[[_Launch], Iterable[str]] = lambda launch: ()
    #: What it cannot give a launch that runs all the same.
    warnings: Callable[[_Launch], Iterable[str]] = lambda launch: ()
