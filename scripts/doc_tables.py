"""The generated parts of the docs, from the matrix, the patch records and the GPU reports."""

import itertools
import json
import operator
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import yaml

from eagle_patch import matrix
from eagle_patch.core.patch import hooks_in
from eagle_patch.launch.plan import Patch
from eagle_patch.matrix import Release
from eagle_patch.platforms import cpu
from eagle_patch.runtime.process import PATCHES
from scripts.gpu import REPORTS
from scripts.matrix_file import REQUEST_RESULTS, request_results
from scripts.records import on_release

_K = TypeVar("_K")
_WORDS = yaml.safe_load(Path(__file__).with_name("matrix_rows.yaml").read_text())
_PARTS = {
    "capabilities": "Launches",
    "requests": "Request features",
    "architectures": "Architectures",
}


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _runs(rows: Mapping[str, Release], key: Callable[[str], _K]) -> Iterator[tuple[_K, str]]:
    """Each run of releases for which ``key`` is the same. A vendor's row stands alone."""

    def series(name: str) -> str:
        return "cpu" if name.startswith("cpu-") else "release" if name[0].isdigit() else name

    for (value, _), run in itertools.groupby(rows, lambda x: (key(x), series(x))):
        first, *rest = run
        yield value, f"{first} to {rest[-1]}" if rest else first


def _ranges(rows: Mapping[str, Release], key: Callable[[str], _K]) -> dict[_K, str]:
    """For each value of ``key``, the releases that have it."""
    found: dict[_K, list[str]] = {}
    for value, run in _runs(rows, key):
        found.setdefault(value, []).append(run)
    return {value: ", ".join(runs) for value, runs in found.items()}


def overview() -> str:
    rows = matrix.load()
    runs = _runs(rows, lambda version: list(map(rows[version].result, matrix.HEADLINES)))
    table = _table(["vLLM", *matrix.HEADLINES.values()], ([run, *row] for row, run in runs))
    stale = matrix.stale(rows)
    earlier = _ranges(rows, stale.__contains__).get(True)
    note = f"\nThe results for {earlier} were measured on earlier code than this.\n"
    return table + note * bool(stale)


def freshness() -> str:
    everywhere, table = matrix.load_all(), []
    for part, title in _PARTS.items():
        states = {name: "current" if getattr(x, part) else "none" for name, x in everywhere.items()}
        states |= dict.fromkeys(matrix.stale(everywhere, part), "stale")
        found = _ranges(everywhere, states.__getitem__)
        table.append([title, found.get("current", ""), found.get("stale", "")])
    return _table(["Results", "Measured on this code", "Measured on earlier code"], table)


def _capability(name: str) -> list[str]:
    rows = matrix.load()
    found = _ranges(rows, lambda version: rows[version].result(name))
    patched, native = found.pop("patched", ""), found.pop("native", "")
    return [patched, native, "; ".join(f"{result}: {x}" for result, x in found.items())]


def capabilities() -> str:
    groups = _WORDS["capabilities"]
    measured = {name for release in matrix.load().values() for name in release.capabilities}
    if unnamed := measured.difference(*groups.values()):
        sys.exit(f"scripts/matrix_rows.yaml has no words for {', '.join(sorted(unnamed))}.")
    return "\n".join(
        _table(
            [title, "Patched", "Native", "Other"],
            ([words, *_capability(name)] for name, words in group.items()),
        )
        for title, group in groups.items()
    )


def vendors() -> str:
    shown = {name: title for name, title in matrix.HEADLINES.items() if "pipeline" not in name}
    shown |= {
        "three-draft-tokens": "Three draft tokens",
        "graphs-eagle3-deepseek-v3": "DeepSeek, piecewise graphs",
        "full-graphs-eagle3-deepseek-v3": "DeepSeek, full graphs",
    }
    rows = matrix.load_vendors().items()
    table = ([f"vllm-{key.replace('-', ' ')}", *map(x.result, shown)] for key, x in rows)
    return _table(["Plugin", *shown.values()], table)


def cpu_builds() -> str:
    rows, shown = matrix.load_cpu_builds(), _WORDS["cpu_builds"]

    def cells(name: str) -> list[str]:
        return [rows[name].install["kernels"], *map(rows[name].result, shown)]

    table = ([run.replace("cpu-", ""), *row] for row, run in _runs(rows, cells))
    return _table(["vLLM", "Kernels", *shown.values()], table)


def _request_limits(rows: Mapping[str, Release], feature: str) -> str:
    """Where the feature does not simply work."""

    def limits(name: str) -> tuple[str, ...]:
        results = {x: request_results(rows[name], x).get(feature) for x in rows[name].requests}
        found = []
        for result in REQUEST_RESULTS[1:]:
            if modes := [mode for mode in results if results[mode] == result]:
                is_general = len(modes) == len(list(filter(None, results.values())))
                where = "" if is_general else f" with {' or '.join(sorted(modes))}"
                found.append(result.removeprefix("works ") + where)
        return tuple(found)

    ranges = _ranges(rows, limits).items()
    return "<br>".join(f"{releases}: {'; '.join(found)}" for found, releases in ranges if found)


def requests() -> str:
    everywhere = matrix.load_all().items()
    rows, words = {name: x for name, x in everywhere if x.requests}, _WORDS["requests"]
    measured = {
        x for row in rows.values() for mode in row.requests for x in request_results(row, mode)
    }
    alike: dict[str, list[str]] = {}
    for feature in sorted(measured, key=list(words).index):
        alike.setdefault(_request_limits(rows, feature), []).append(words[feature])
    table = ([", ".join(features), limits or "none"] for limits, features in alike.items())
    return _table(["Feature", "Limits"], table)


def architectures() -> str:
    rows = {version: x.architectures for version, x in matrix.load().items() if x.architectures}
    results = "right", "refused", "not run", "not built"
    counts = {x: Counter(map(operator.attrgetter("result"), rows[x].values())) for x in rows}
    text = _table(
        ["vLLM", *map(str.capitalize, results)],
        ([version, *(str(count[x]) for x in results)] for version, count in counts.items()),
    )
    for result in results[:2]:
        found = {x for cells in rows.values() for x in cells if cells[x].result == result}
        names = ", ".join(sorted(name.removesuffix("ForCausalLM") for name in found))
        text += f"\n**{result.capitalize()} on at least one release:** {names}.\n"
    return text


def _releases(patch: Patch) -> str:
    def is_needed(release: str) -> bool:
        return on_release(patch, release).state == "acts"

    found = _ranges(matrix.load(), is_needed)
    return found[True] if False in found else "all"


def patches() -> str:
    rows = (
        [
            f"`{patch.name}`",
            patch.gives,
            patch.without_it.value,
            _releases(patch),
            ", ".join(
                dict.fromkeys(f"`{x.path.partition('.')[0]}`" for x in hooks_in(patch.hooks))
            ),
            f"[link]({patch.upstream})" if patch.upstream.startswith("https:") else patch.upstream,
        ]
        for patch in (*PATCHES, *cpu.PATCHES)
    )
    return _table(["Patch", "Gives", "Without it", "Releases", "Touches", "Upstream"], rows)


def hardware(folder: Path = REPORTS) -> str:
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
