"""Writes what the measuring tests have recorded into ``compat_matrix.yaml``."""

import json
from pathlib import Path
from typing import Any

import yaml

from eagle_patch import code_digest
from eagle_patch.matrix import Release
from scripts.environments import ROOT

_PATH = ROOT / "compat_matrix.yaml"
#: What becomes of a request that uses some feature, from the best to the worst.
REQUEST_RESULTS = (
    *("works", "works without drafts", "stops all drafts"),
    *("rejected", "not applicable", "not run"),
)
_HEADER = """\
# How each tested vLLM release is installed, and what each capability did on it.
# `make matrix` writes all but `install`; docs/contributing.md describes the format.
"""


def request_results(row: Release, mode: str) -> dict[str, str]:
    return {x: result for result, names in row.requests.get(mode, {}).items() for x in names}


def write(name: str, part: str, work: Path, commit: str | None) -> None:
    """``work`` holds the results of one part for the row of that name.

    Without a commit it holds only some cells, and the row stays as old as its others.
    """
    if part == "capabilities":
        prefix, results = "", _capabilities(work)
    else:
        found = _requests(work) if part == "requests" else _recorded(work / part)
        prefix, results = f"{part}_", {part: found}
    if not results[part]:
        return
    stamps = {f"{prefix}measured_at": commit, f"{prefix}code_digest": code_digest.for_row(name)}
    matrix = yaml.safe_load(_PATH.read_text())
    section = next(x for x in ("releases", "cpu_builds", "vendors") if name in matrix[x])
    row = matrix[section][name]
    row |= stamps | results if commit else {part: row.get(part, {}) | results[part]}
    text = yaml.safe_dump(matrix, sort_keys=False, default_flow_style=None, width=1000)
    partial = _PATH.with_suffix(".part")
    partial.write_text(_HEADER + text)
    partial.replace(_PATH)


def _recorded(folder: Path) -> dict[str, Any]:
    return {path.stem: json.loads(path.read_text()) for path in sorted(folder.glob("*.json"))}


def _capabilities(work: Path) -> dict[str, Any]:
    cells = {name: {k: v for k, v in cell.items() if v} for name, cell in _recorded(work).items()}
    digests = [cell.pop("stock_digest") for cell in cells.values() if "stock_digest" in cell]
    return {"capabilities": cells, "stock_digests": " ".join(digests)}


def _requests(work: Path) -> dict[str, Any]:
    modes: dict[str, dict[str, list[str]]] = {}
    for launch, results in _recorded(work / "requests").items():
        for feature, result in results.items():
            features = modes.setdefault(launch.partition("-")[2], {}).setdefault(result, [])
            if feature not in features:  # several launches have it
                features.append(feature)
    return modes
