"""Every capability against the vendor's row of the matrix. With ``--record``, it is measured."""

import json
import re
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from eagle_patch import matrix
from eagle_patch.matrix import Cell
from support import release, stock_results, vendor
from support.capabilities import assert_right, fault, gist
from support.marks import slow
from support.vendor_cases import CASES

ROW = matrix.load_vendors()[vendor.KEY]
#: In a traceback. Every call of torch passes through ``__torch_function__``.
IN_A_STAND_IN = re.compile(r"/devices/(?!.*, in __torch_function__)")
#: The stand-in also serves Ascend's compiled extension, so an op missing there is not their fault.
MISSING_KERNEL = re.compile(r"stand-in|'_C_ascend' object has no attribute")


def with_patches(case, workshop):
    if not release.within(case.since, case.until):
        return Cell("not applicable", reason="Its vLLM does not have the option."), None
    if case.not_run:
        return Cell("not run", reason=case.not_run), None
    pair = case.build(workshop)
    outcome = case.launch(pair, patched=True)
    if refusal := outcome.problems.get("release-too-old") or outcome.problems.get("unsupported"):
        assert not outcome.began_loading
        return Cell("refused", reason=refusal), outcome
    if case.name == "mla-sliding-window-draft" and vendor.is_ascend(until="0.34"):
        assert outcome.value.completions == pair.completions and fault(outcome, pair)
        return Cell("not applicable", reason="Their attention ignores a head's window."), outcome
    if fault(outcome, pair):
        alone = case.launch(pair, patched=False, speculative_config=None)
        if found := fault(alone, replace(pair, counts=(0, []))):
            assert not MISSING_KERNEL.search(found), found
            assert not IN_A_STAND_IN.search(alone.log), alone.log
            reason = f"It fails even without a draft: {gist(found)}."
            return Cell("not applicable", reason=reason), alone
    assert_right(outcome, pair)
    assert "bypasses" not in outcome.log
    if case.options.get("enforce_eager") is False:
        assert outcome.replayed == release.REPLAYED
    return Cell("patched"), outcome


@slow
@pytest.mark.parametrize("name", CASES)
def test_capability(workshop, name):
    # One that has not been measured must work.
    recorded = ROW.capabilities.get(name, Cell("patched"))
    # Here the patches are on, so a native cell and a patched one look alike.
    result = recorded.result.replace("native", "patched")
    assert with_patches(CASES[name], workshop)[0] == replace(recorded, result=result, stock=None)


@pytest.mark.measures
@pytest.mark.parametrize("name", CASES)
def test_measure(workshop, name, request):
    path, case = Path(request.config.getoption("--record"), f"{name}.json"), CASES[name]
    if path.exists():
        pytest.skip("measured before the interruption")
    (cell, outcome), digest = with_patches(case, workshop), None
    assert cell.result == "patched" or ROW.result(name) not in ("patched", "native"), "it is lost"
    if outcome:
        path.with_suffix(".log").write_text(outcome.log)
    if cell.result in ("patched", "refused"):
        pair = case.build(workshop)
        digest = stock_results.digest(ROW, case, pair, cell.result)
        is_known = digest in ROW.stock_digests
        stock = None if is_known else fault(case.launch(pair, patched=False), pair)
        if is_known:
            cell = ROW.capabilities[name] if cell.result == "patched" else cell
        elif cell.result == "refused":
            assert stock, "refused, although the vendor's package can do it"
        else:
            cell = Cell("patched", stock=gist(stock)) if stock else Cell("native")
    path.write_text(json.dumps(asdict(cell) | {"stock_digest": digest}))
