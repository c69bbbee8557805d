"""Shows vLLM's code one of its own objects with a few attributes changed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_MISSING = object()


class Overlay:
    """Reads of any other attribute go to the object itself, and so stay current."""

    def __init__(self, original: Any, **changed: Any) -> None:
        vars(self).update(changed, _original=original)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._original, name)


@contextmanager
def swapped(instance: object, name: str, value: object) -> Iterator[None]:
    """For the block, and on this instance alone, so that no other engine or thread sees it."""
    own = vars(instance)
    before, own[name] = own.get(name, _MISSING), value
    try:
        yield
    finally:
        if before is _MISSING:
            del own[name]
        else:
            own[name] = before
