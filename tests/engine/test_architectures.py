"""Every text architecture that the release and Transformers both know, as an EAGLE-3 target."""

import json
from pathlib import Path

import pytest

from eagle_patch import matrix
from support.architectures import known_to_both, measure
from support.marks import slow
from support.release import INSTALL

MODEL_TYPES = known_to_both()
RECORDED = matrix.load()[str(INSTALL.release)].architectures


@slow
@pytest.mark.parametrize("name", [x for x in RECORDED if RECORDED[x].result == "right"])
def test_the_head_is_fed_transformers_states(tmp_path, name):
    assert measure(MODEL_TYPES[name], tmp_path) == {"result": "right"}


@pytest.mark.measures
@pytest.mark.parametrize("name", MODEL_TYPES)
def test_measure(tmp_path, name, request):
    path = Path(request.config.getoption("--record"), "architectures", f"{name}.json")
    if path.exists():
        pytest.skip("measured before the interruption")
    cell = measure(MODEL_TYPES[name], tmp_path)
    assert cell["result"] != "wrong", cell["reason"]
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(cell))
