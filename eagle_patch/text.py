"""Our log, and text from a checkpoint made fit for it."""

import logging
from collections.abc import Sequence

logger = logging.getLogger("vllm.eagle_patch")
_NAMED = 3


def printable(text: str) -> str:
    """With control characters escaped, and so on one line."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
    return ", ".join(name[:100] for name in names[:_NAMED]) + more
