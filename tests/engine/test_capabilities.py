"""Every capability against the compatibility matrix. With ``--record``, it is measured."""

import json
import re
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from eagle_patch import matrix
from eagle_patch.matrix import Cell
from support import release, stock_results
from support.capabilities import assert_right, fault, gist
from support.cases import CAPABILITIES
from support.marks import every_release, slow

#: Launched on stock vLLM in every run. It runs none of our code, so the rest wait for the matrix.
CONTROLS = ("eagle1-qwen2", "eagle3-mixtral")
ROW = matrix.load()[str(release.INSTALL.release)]
RECORDED = ROW.capabilities
#: One of each kind of case. CI runs the others on the default release only.
EVERYWHERE = re.compile(r"deepseek|runner|three-draft|every-head|own-embedding|graphs-eagle1|mla-")


def marks(name):
    if name not in RECORDED or RECORDED[name].result == "native":
        return [] if name.startswith("graphs-") else [slow]
    return [every_release] if EVERYWHERE.search(name) else []


def with_patches(capability, workshop):
    """The cell, but for what only stock vLLM can tell, and the launch's outcome."""
    if release.before(capability.since):
        return Cell("not applicable", reason=f"vLLM has the option from {capability.since}."), None
    if not release.before(capability.until):
        return Cell(
            "not applicable", reason=f"vLLM dropped the option in {capability.until}."
        ), None
    if capability.not_run:
        return Cell("not run", reason=capability.not_run), None
    pair = capability.build(workshop)
    if capability.broken_in == str(release.INSTALL.release):
        error = capability.launch(pair, patched=False, speculative_config=None).error
        assert error
        return Cell(
            "not applicable", reason=f"vLLM fails even without a draft: {gist(error)}."
        ), None

    outcome = capability.launch(pair, patched=True)
    if refusal := outcome.problems.get("release-too-old"):
        assert not outcome.began_loading
        return Cell("refused", reason=refusal), outcome
    assert_right(outcome, pair)
    if capability.options.get("enforce_eager") is False:
        assert outcome.replayed == release.REPLAYED
    return Cell("patched", runner=outcome.runner), outcome


def stocks_fault(capability, workshop):
    """None if stock vLLM does it right. A fault counts only if it is the draft's doing."""
    pair = capability.build(workshop)
    found = fault(capability.launch(pair, patched=False), pair)
    if found and (recorded := RECORDED.get(capability.name)) and gist(found) == recorded.stock:
        return recorded.stock
    if found:  # a new one, or one of several processes' that race to report theirs
        alone = capability.launch(pair, patched=False, speculative_config=None)
        assert fault(alone, replace(pair, counts=(0, []))) is None, alone.log
        assert not re.search("the process died|TimeoutError", found), found
    return found and gist(found)


@pytest.mark.parametrize("name", [pytest.param(x, marks=marks(x)) for x in CAPABILITIES])
def test_capability(workshop, name):
    cell, _ = with_patches(CAPABILITIES[name], workshop)
    recorded = RECORDED[name]
    # Here the patches are on, so a native cell and a patched one look alike.
    result = recorded.result.replace("native", "patched")
    assert cell == replace(recorded, result=result, stock=None)


@every_release
@pytest.mark.parametrize("name", CONTROLS)
def test_stock_vllm_fails_as_recorded(workshop, name):
    assert RECORDED[name].result == "patched"
    assert stocks_fault(CAPABILITIES[name], workshop) == RECORDED[name].stock


@pytest.mark.measures
@pytest.mark.parametrize("name", CAPABILITIES)
def test_measure(workshop, name, request):
    path, case = Path(request.config.getoption("--record"), f"{name}.json"), CAPABILITIES[name]
    if path.exists():
        pytest.skip("measured before the interruption")
    (cell, outcome), digest = with_patches(case, workshop), None
    assert cell.result == "patched" or ROW.result(name) not in ("patched", "native"), "it is lost"
    if outcome:
        path.with_suffix(".log").write_text(outcome.log)
        pair = case.build(workshop)
        digest = stock_results.digest(ROW, case, pair, cell.result)
        is_known = digest in ROW.stock_digests
        if cell.result == "patched":
            stock = RECORDED[name].stock if is_known else stocks_fault(case, workshop)
            cell = replace(cell, stock=stock) if stock else replace(cell, result="native")
        elif not is_known:
            stock = fault(case.launch(pair, patched=False), pair)
            assert stock, "refused, although stock vLLM can do it"
    path.write_text(json.dumps(asdict(cell) | {"stock_digest": digest}))
