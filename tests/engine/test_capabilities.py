"""Every capability, stock and patched, against the compatibility matrix."""

import json
import re
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from eagle_patch.matrix import Cell
from support import release
from support.capabilities import assert_right, fault
from support.cases import CAPABILITIES


def measure(capability, workshop, log):
    if release.before(capability.since):
        return Cell("not applicable", reason=f"vLLM has the option from {capability.since}.")
    if not release.before(capability.until):
        return Cell("not applicable", reason=f"vLLM dropped the option in {capability.until}.")
    if capability.not_run:
        return Cell("not run", reason=capability.not_run)
    pair = capability.build(workshop)
    if capability.broken_in == str(release.INSTALL.release):
        error = capability.launch(pair, patched=False, speculative_config=None).error
        assert error
        return Cell("not applicable", reason=f"vLLM fails even without a draft: {_gist(error)}.")
    patched, stock = (capability.launch(pair, patched) for patched in (True, False))
    log.write_text(f"{patched.log}\n===== stock =====\n{stock.log}")
    stock_fault = fault(stock, pair)

    if refusal := re.search(r"cannot draft for \S+ (.*needs vLLM .*)", patched.error or ""):
        assert not patched.began_loading
        assert stock_fault, "refused, although stock vLLM can do it"
        return Cell("refused", reason=refusal[1])
    assert_right(patched, pair)
    if capability.options.get("enforce_eager") is False:
        assert patched.replayed == release.REPLAYED
    if stock_fault:
        return Cell("patched", stock=_gist(stock_fault), runner=patched.runner)
    return Cell("native", runner=patched.runner)


def _gist(error):
    """Without paths and long lists, which differ from run to run."""
    error = re.sub(r"(?<= )\S*/\S+", "...", error)
    return re.split(r"\.(?: |$)| The available", error)[0][:140].strip()


@pytest.mark.parametrize("name", CAPABILITIES)
def test_capability(name, workshop, tmp_path, request):
    record = request.config.getoption("--record")
    folder = Path(record or tmp_path)
    if (folder / f"{name}.json").exists():
        pytest.skip("measured before the interruption")
    cell = measure(CAPABILITIES[name], workshop, folder / f"{name}.log")
    if record:
        (folder / f"{name}.json").write_text(json.dumps(asdict(cell)))
    else:
        # Which of several processes reports stock vLLM's error first is a race.
        assert replace(cell, stock=None) == replace(release.cell(name), stock=None)
