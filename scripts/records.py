"""What the patch records say by themselves, with no vLLM at hand."""

from pathlib import Path

from eagle_patch.core import Install, gate
from eagle_patch.launch import Patch


def on_release(patch: Patch, release: object) -> gate.Verdict:
    build = Install(Path(), str(release))
    vars(build)["is_as_published"] = True
    return gate.decide(patch, build)
