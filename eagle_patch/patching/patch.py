"""The patch record."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, TypeVar

from packaging.version import Version

from eagle_patch.patching.hooks import Hook
from eagle_patch.patching.probes import Probe, Sign

State = Literal["applied", "waiting", "native", "not needed", "failed", "inactive"]
_Launch = TypeVar("_Launch", contravariant=True)


class Verdict(NamedTuple):
    state: State
    reason: str


@dataclass(frozen=True, kw_only=True)
class Patch(Generic[_Launch]):
    name: str
    #: What the user gets, as a phrase.
    gives: str
    hooks: tuple[Hook, ...]
    #: The launches that its steps run for. A failure to apply stops these, and no others.
    needed_by: Callable[[_Launch], bool]
    #: A link to the upstream fix or report, or a sentence on why there is none.
    upstream: str
    #: The first release that needs the patch; None if the oldest does.
    since: str | None = None
    #: The first release without it; None if it is still open.
    until: str | None = None
    probe: Probe | None = None
    #: How to know those releases' code. It is asked only of a build between releases: in any
    #: other, a broken hook is a failure and not a sign of another release.
    fits: Sign | None = None
    #: Whether a third party's own version of the function is better left as it is.
    gives_way: bool = False
    #: Whether a launch that misses it may give wrong output, and not only fewer drafts.
    guards_output: bool = False
    #: The installed package, if any, that is known never to call what it attaches to.
    bypassed_by: str | None = None
    #: Why a launch that needs it cannot work even so, each with the way out.
    refusals: Callable[[_Launch], Iterable[str]] = lambda launch: ()
    #: What it cannot give a launch that runs all the same.
    warnings: Callable[[_Launch], Iterable[str]] = lambda launch: ()
    #: Whether it is also for the methods whose draft and proposer are left to vLLM, such as DFlash.
    serves_any_draft: bool = False

    @property
    def modules(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(hook.module for hook in self.hooks))

    def out_of_range(self, release: Version | None) -> Verdict | None:
        if release and self.until and release >= Version(self.until):
            return Verdict("native", f"vLLM {self.until} and later have this built in")
        if release and self.since and release < Version(self.since):
            return Verdict("not needed", f"releases before vLLM {self.since} do not need it")
        return None
