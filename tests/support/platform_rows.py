"""Holds a platform's launches against its row of the matrix, and measures them for it.

``with_patches`` takes a case and a workshop, and returns the cell and the launch's outcome.
"""

import json
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from eagle_patch.matrix import Cell
from support import stock_results
from support.capabilities import fault, gist


def assert_as_recorded(row, case, with_patches, workshop):
    recorded = row.capabilities[case.name]
    # Here the patches are on, so a native cell and a patched one look alike.
    result = recorded.result.replace("native", "patched")
    assert with_patches(case, workshop)[0] == replace(recorded, result=result, stock=None)


def measure(row, case, with_patches, workshop, folder):
    name, path = case.name, Path(folder, f"{case.name}.json")
    if path.exists():
        pytest.skip("measured before the interruption")
    (cell, outcome), digest = with_patches(case, workshop), None
    assert cell.result == "patched" or row.result(name) not in ("patched", "native"), "it is lost"
    if outcome:
        path.with_suffix(".log").write_text(outcome.log)
    if cell.result in ("patched", "refused"):
        pair = case.build(workshop)
        digest = stock_results.digest(row, case, pair, cell.result)
        is_known = digest in row.stock_digests
        stock = None if is_known else fault(case.launch(pair, patched=False), pair)
        if is_known:
            cell = row.capabilities[name] if cell.result == "patched" else cell
        elif cell.result == "refused":
            assert stock, "refused, although stock can do it"
        else:
            cell = Cell("patched", stock=gist(stock)) if stock else Cell("native")
    path.write_text(json.dumps(asdict(cell) | {"stock_digest": digest}))
