"""Writes the generated parts of the docs. With ``--check``, fails if they are stale."""

import re
import sys
from collections.abc import Iterable, Sequence

from eagle_patch import matrix
from eagle_patch.patches.catalogue import PATCHES
from eagle_patch.patching.patch import Patch
from scripts.environments import ROOT

#: The README's rows.
_HEADLINES = {
    "eagle3-deepseek-v3": "EAGLE-3 for DeepSeek V2 and V3",
    "eagle3-kimi-k2": "EAGLE-3 for Kimi-K2",
    "eagle3-qwen2": "EAGLE-3 for Qwen2",
    "eagle3-qwen2-moe": "EAGLE-3 for Qwen2-MoE",
    "eagle1-qwen2": "EAGLE-1 for Qwen2",
    "three-draft-tokens": "Right drafts after the first token",
    "layout-specforge": "SpecForge heads with their own aux ids",
    "layout-speculators": "speculators heads with four aux layers",
    "backend-metadata": "A backend's own draft metadata",
}


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _results(titles: dict[str, str]) -> str:
    releases = matrix.load()
    rows = (
        [title, *(release.capabilities[name].result for release in releases.values())]
        for name, title in titles.items()
    )
    return _table(["vLLM", *releases], rows)


def _releases(patch: Patch) -> str:
    limits = [f"{word} {v}" for word, v in (("from", patch.since), ("before", patch.until)) if v]
    return ", ".join(limits) or "all"


def _patches() -> str:
    rows = (
        [
            f"`{patch.name}`",
            patch.gives + (f" ([upstream]({patch.upstream}))" if patch.upstream else ""),
            _releases(patch),
            ", ".join(dict.fromkeys(f"`{hook.path.partition('.')[0]}`" for hook in patch.hooks)),
        ]
        for patch in PATCHES
    )
    return _table(["Patch", "Gives", "Releases", "Attaches to"], rows)


def main(check: bool) -> int:
    names = sorted({name for release in matrix.load().values() for name in release.capabilities})
    parts = {
        "README.md": _results(_HEADLINES),
        "docs/compatibility.md": _results({name: f"`{name}`" for name in names}),
        "docs/patches.md": _patches(),
    }
    stale = []
    for name, part in parts.items():
        old = (ROOT / name).read_text()
        before, _, after = re.split(
            r"(?<=<!-- generated -->\n)(.*)(?=<!-- end -->)", old, flags=re.S
        )
        if before + part + after != old:
            stale.append(name)
            if not check:
                (ROOT / name).write_text(before + part + after)
    if check and stale:
        print(f"Stale: {', '.join(stale)}. Run `make docs`.", file=sys.stderr)
    return int(check and bool(stale))


if __name__ == "__main__":
    sys.exit(main(check="--check" in sys.argv))
