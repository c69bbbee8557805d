"""The patch record."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from packaging.version import Version

from eagle_patch.patching.hooks import Hook


@dataclass(frozen=True, kw_only=True)
class Patch:
    name: str
    #: What the user gets, as a phrase.
    gives: str
    hooks: tuple[Hook, ...]
    #: Whether a launch goes wrong without the patch. If so, a failure to apply stops it.
    needed_by: Callable[[Any], bool]
    #: The first release with the gap; None if it was always there.
    since: str | None = None
    #: The first release without it; None if it is still open.
    until: str | None = None
    #: Looks for the gap in the hooks' modules, as a fork or a nightly may belie its version.
    has_gap: Callable[[], bool] = lambda: True
    #: Whether the code is shaped as in those releases. It is asked only of a build between
    #: releases: in any other, a missing target is a failure and not a sign of another release.
    fits: Callable[[], bool] = lambda: True
    #: The upstream report or fix.
    upstream: str | None = None

    @property
    def modules(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(hook.module for hook in self.hooks))

    def out_of_range(self, release: Version) -> tuple[Literal["native", "not needed"], str] | None:
        """The state and its reason, if ``release`` does not have the gap."""
        if self.until and release >= Version(self.until):
            return "native", f"vLLM has this from {self.until}"
        if self.since and release < Version(self.since):
            return "not needed", f"the gap opens in vLLM {self.since}"
        return None
