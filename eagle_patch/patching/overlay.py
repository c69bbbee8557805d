"""Shows vLLM's code one of its own objects with a few attributes changed."""

from typing import Any


class Overlay:
    """Reads of any other attribute go to the object itself, and so stay current."""

    def __init__(self, original: Any, **changed: Any) -> None:
        vars(self).update(changed, _original=original)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._original, name)
