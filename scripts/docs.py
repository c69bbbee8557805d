"""Writes the generated parts of the docs. With ``--check``, fails if they are stale."""

import itertools
import json
import operator
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from eagle_patch import matrix
from eagle_patch.launch.plan import Patch
from eagle_patch.runtime.process import PATCHES
from scripts.environments import ROOT
from scripts.gpu import REPORTS

_K = TypeVar("_K")


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _spans(key: Callable[[matrix.Release], _K]) -> Iterator[tuple[_K, str]]:
    """Each run of releases on which ``key`` is the same."""
    releases = matrix.load()
    for value, run in itertools.groupby(releases, lambda version: key(releases[version])):
        first, *rest = run
        yield value, f"{first} to {rest[-1]}" if rest else first


def _overview() -> str:
    spans = _spans(lambda release: [release.result(name) for name in matrix.HEADLINES])
    return _table(["vLLM", *matrix.HEADLINES.values()], ([span, *row] for row, span in spans))


def _capabilities() -> str:
    results = ("patched", "native", "refused", "not applicable", "not run")
    rows = []
    for name in sorted(
        {name for release in matrix.load().values() for name in release.capabilities}
    ):
        spans = list(_spans(operator.methodcaller("result", name)))
        cells = (", ".join(span for found, span in spans if found == result) for result in results)
        rows.append([f"`{name}`", *cells])
    return _table(["Capability", *results], rows)


def _vendors() -> str:
    shown = {name: title for name, title in matrix.HEADLINES.items() if "pipeline" not in name}
    shown |= {
        "three-draft-tokens": "Three draft tokens",
        "graphs-eagle3-deepseek-v3": "DeepSeek, piecewise graphs",
        "full-graphs-eagle3-deepseek-v3": "DeepSeek, full graphs",
    }
    vendors = matrix.load_vendors().items()
    rows = ([f"vllm-{' '.join(key.split('-'))}", *map(x.result, shown)] for key, x in vendors)
    return _table(["Over a stand-in device", *shown.values()], rows)


def _requests() -> str:
    everywhere = (matrix.load() | matrix.load_vendors()).items()
    measured = {name: release for name, release in everywhere if release.requests}
    found: dict[str, dict[str, dict[str, str]]] = {}
    for name, release in measured.items():
        for mode in release.requests:
            for feature, result in release.request_results(mode).items():
                found.setdefault(feature, {}).setdefault(name, {})[mode] = result
    rows = (
        [f"`{feature}`", *(_by_mode(results.get(name, {})) for name in measured)]
        for feature, results in sorted(found.items())
    )
    return _table(["Feature", *measured], rows)


def _by_mode(results: dict[str, str]) -> str:
    """The best result, and then each other with the modes that have it."""
    best, *others = sorted({*results.values()}, key=matrix.REQUEST_RESULTS.index) or [""]
    modes = (", ".join(mode for mode in results if results[mode] == x) for x in others)
    exceptions = (f"{x} on {where}" for x, where in zip(others, modes, strict=True))
    return "; ".join([best, *exceptions]).replace("works without", "without")


def _architectures() -> str:
    sections = []
    for version, release in matrix.load().items():
        if cells := release.architectures:
            right = [f"`{name}`" for name, cell in cells.items() if cell.result == "right"]
            rows = (
                [f"`{name}`", cell.result, cell.reason.replace("|", "/")]
                for name, cell in cells.items()
                if cell.reason
            )
            sections.append(
                f"## vLLM {version}\n\n{len(right)} of {len(cells)} are right: {', '.join(right)}."
                f"\n\n{_table(['Architecture', 'Result', 'Reason'], rows)}"
            )
    return "\n".join(sections)


def _releases(patch: Patch) -> str:
    limits = [f"{word} {v}" for word, v in (("from", patch.since), ("before", patch.until)) if v]
    return ", ".join(limits) or "all"


def _patches() -> str:
    rows = (
        [
            f"`{patch.name}`",
            patch.gives,
            _releases(patch),
            ", ".join(dict.fromkeys(f"`{hook.path.partition('.')[0]}`" for hook in patch.hooks)),
            f"[link]({patch.upstream})" if patch.upstream.startswith("https:") else patch.upstream,
        ]
        for patch in PATCHES
    )
    return _table(["Patch", "Gives", "Releases", "Attaches to", "Upstream"], rows)


def hardware(folder: Path) -> str:
    """One row for each report of ``make test-gpu``."""
    rows = []
    for path in sorted(folder.glob("*.json")):
        report = json.loads(path.read_text())
        if report["host"]["is_fallback"]:
            sys.exit(f"{path} is not from a GPU.")
        results = [check["result"] for check in report["checks"].values()]
        passed, failed, skipped = map(results.count, ("pass", "fail", "skipped"))
        times = (report["op"]["benchmark"] or {}).get("microseconds", ())
        rows.append(
            [
                *(report[key] for key in ("card", "vllm", "date")),
                report["packages"]["torch"],
                f"{passed} passed, {failed} failed, {skipped} skipped",
                report["op"]["tests"]["summary"],
                "".join(f"{x['torch_chain'] / x['op']:.1f}" for x in times if x["requests"] == 256),
            ]
        )
    if not rows:
        return "**Nothing has run on a GPU yet:** there is no report.\n"
    head = "Card", "vLLM", "Date", "torch", "`verify`", "The op's tests", "Its speed-up at 256"
    return _table(head, rows)


def main(check: bool) -> int:
    parts = {
        "README.md": _overview(),
        "docs/compatibility.md": _capabilities(),
        "docs/architectures.md": _architectures(),
        "docs/patches.md": _patches(),
        "docs/requests.md": _requests(),
        "docs/vendors.md": _vendors(),
        "docs/hardware.md": hardware(REPORTS),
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
