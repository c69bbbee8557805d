"""A function that several patches need is wrapped once, and its wrapper calls their steps."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from eagle_patch.patching.hooks import Hook, Owner, Wrap
from eagle_patch.patching.wrapping import Attached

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

    def __init__(self, seam: Seam) -> None:
        self._seam = seam
        #: Replaced and never changed, since calls read it without a lock.
        self._steps: tuple[tuple[Owner, _Step], ...] = ()

    def on(self, step: _Step) -> Hook:
        wrap = self._seam.wrap
        return Subscription(wrap.where, self, step, parameters=wrap.parameters)

    def steps(self, of: Container[str] | None = None) -> list[_Step]:
        """Those of the patches with these names, or of all."""
        return [step for owner, step in self._steps if of is None or owner.name in of]

    def steps_by_patch(self, of: Container[str]) -> dict[str, _Step]:
        return {owner.name: step for owner, step in self._steps if owner.name in of}

    def add(self, owner: Owner, step: _Step) -> Attached:
        entry, wrapper = (owner, step), self._seam.acquire(owner)
        self._steps = tuple(sorted((*self._steps, entry), key=lambda x: x[0]))

        def remove() -> None:
            self._steps = tuple(other for other in self._steps if other is not entry)
            wrapper.remove()

        return Attached(wrapper.is_intact, remove)


@dataclass(frozen=True)
class Subscription(Hook):
    event: Event[Any]
    step: object

    def attach(self, owner: Owner) -> Attached:
        return self.event.add(owner, self.step)
