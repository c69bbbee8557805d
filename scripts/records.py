"""What the patch records say by themselves, with no vLLM at hand."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from eagle_patch.core import Hook, Install, Part, Variant, gate
from eagle_patch.launch import Patch


def on_release(patch: Patch, release: object) -> gate.Verdict:
    build = Install(Path(), str(release))
    vars(build)["is_as_published"] = True
    return gate.decide(patch, build)


def hooks_in(parts: Iterable[Part]) -> Iterator[Hook]:
    """Those of every variant."""
    for part in parts:
        yield from hooks_in(part.hooks) if isinstance(part, Variant) else (part,)
