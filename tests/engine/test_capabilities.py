"""Every capability, stock and patched, against the compatibility matrix."""

import json
import re
from dataclasses import asdict
from pathlib import Path

import pytest

from eagle_patch.matrix import Cell
from support import release
from support.capabilities import assert_right, fault
from support.cases import CAPABILITIES


def measure(capability, pair):
    patched = capability.launch(pair, patched=True)
    refusal = re.search(r"EaglePatchError: .* cannot draft for \S+ (.*needs vLLM .*)", patched.error or "")
    if refusal:
        assert "Loading weights" not in patched.log
        cell = Cell("refused", reason=refusal[1])
    else:
        assert_right(patched, pair)

    stock = fault(capability.launch(pair, patched=False), pair)
    if refusal:
        assert stock, "refused, although stock vLLM can do it"
        return cell
    return Cell("patched", stock=_without_particulars(stock)) if stock else Cell("native")


def _without_particulars(error):
    """Its first sentence, up to any path or list, which differ from run to run."""
    return re.split(r"\. |\s\S*/|\s*[\[({]", error)[0][:100].strip()


@pytest.mark.parametrize("name", CAPABILITIES)
def test_capability(name, workshop, request):
    capability = CAPABILITIES[name]
    cell = measure(capability, capability.build(workshop))

    if record := request.config.getoption("--record"):
        with Path(record).open("a") as file:
            print(json.dumps({name: asdict(cell)}), file=file)
    else:
        assert cell == release.cell(name)
