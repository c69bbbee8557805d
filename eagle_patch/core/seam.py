"""A function that several patches need is wrapped once, and its wrapper calls their steps."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from eagle_patch.core.hooks import Hook, Owner, Wrap
from eagle_patch.core.patch import Gap, Part, Variant
from eagle_patch.core.wrapping import Attached

_Step = TypeVar("_Step")


class Seam:
    """The wrapper is in place for as long as any of its events has a step."""

    def __init__(self, wrap: Wrap) -> None:
        self.wrap = wrap
        self._attached = Attached()
        self._users = 0

    def acquire(self, owner: Owner) -> Attached:
        if not self._users:
            self._attached = self.wrap.attach(owner)
        self._users += 1
        return Attached(self._attached.is_intact, self._release)

    def _release(self) -> None:
        self._users -= 1
        if not self._users:
            self._attached.remove()


class Event(Generic[_Step]):
    """A point in a seam's call. Its steps run in the catalogue's order, whatever the imports'."""

    def __init__(self, seam: Seam, *relies_on: Part) -> None:
        self._seam, self._relies_on = seam, relies_on
        #: Replaced and never changed, since calls read it without a lock.
        self._steps: tuple[tuple[Owner, _Step], ...] = ()

    def on(self, step: _Step) -> Part:
        hook = self._subscribe(step)
        return Variant(Gap(), hook, *self._relies_on) if self._relies_on else hook

    def _subscribe(self, step: _Step) -> Part:
        return Subscription.to(self, self._seam, step)

    def steps(self, of: Container[str] | None = None) -> list[_Step]:
        """Those of the patches with these names, or of all."""
        return [step for owner, step in self._steps if of is None or owner.name in of]

    def add(self, owner: Owner, step: _Step, seam: Seam) -> Attached:
        entry, wrapper = (owner, step), seam.acquire(owner)
        self._steps = tuple(sorted((*self._steps, entry), key=lambda x: x[0]))

        def remove() -> None:
            self._steps = tuple(other for other in self._steps if other is not entry)
            wrapper.remove()

        return Attached(wrapper.is_intact, remove)


@dataclass(frozen=True)
class Subscription(Hook):
    event: Event[Any]
    seam: Seam
    step: object

    @classmethod
    def to(cls, event: Event[Any], seam: Seam, step: object) -> "Subscription":
        return cls(seam.wrap.where, event, seam, step, parameters=seam.wrap.parameters)

    def attach(self, owner: Owner) -> Attached:
        return self.event.add(owner, self.step, self.seam)
