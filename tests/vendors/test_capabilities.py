"""Every capability against the vendor's row of the matrix. With ``--record``, it is measured."""

import re
from dataclasses import replace

import pytest

from eagle_patch import matrix
from eagle_patch.matrix import Cell
from support import platform_rows, release, vendor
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
    if case.name == "mla-sliding-window-draft" and vendor.is_ascend(until="0.20"):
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
    assert "needs the patch" not in outcome.log
    if case.options.get("enforce_eager") is False:
        has_no_graphs = {"draft"} if vendor.is_ascend(until="0.13.0rc2") else set()
        assert outcome.replayed == release.REPLAYED - has_no_graphs
    return Cell("patched"), outcome


@slow
@pytest.mark.parametrize("name", CASES)
def test_capability(workshop, name):
    platform_rows.assert_as_recorded(ROW, CASES[name], with_patches, workshop)


@pytest.mark.measures
@pytest.mark.parametrize("name", CASES)
def test_measure(workshop, name, request):
    folder = request.config.getoption("--record")
    platform_rows.measure(ROW, CASES[name], with_patches, workshop, folder)
