"""The patch record."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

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
    #: The upstream report or fix.
    upstream: str | None = None

    @property
    def modules(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(hook.module for hook in self.hooks))

    def predates(self, release: Version) -> bool:
        """Whether upstream had closed the gap by ``release``."""
        return self.until is not None and release >= Version(self.until)

    def postdates(self, release: Version) -> bool:
        """Whether the gap opened after ``release``."""
        return self.since is not None and release < Version(self.since)
