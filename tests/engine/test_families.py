"""The states of the matrix's further families, compiled, against Transformers'."""

import pytest

from support.cases import CAPABILITIES
from support.compiling import DYNAMO, assert_compiled_right, compiled
from support.family_cases import MODELS
from support.marks import slow
from support.target_cases import EDGE_IDS

#: A residual that is added already, and parts under other names.
QUICK = ("cohere", "internlm2")


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=() if n in QUICK else pytest.mark.slow) for n in MODELS]
)
def test_compiled_with_edge_ids_and_the_targets_embedding(workshop, tmp_path, name):
    model = MODELS[name]
    target = workshop.target(model.family)
    head = target.eagle3_head(eagle_aux_hidden_state_layer_ids=list(EDGE_IDS))
    pair = model.published(workshop.attentive(target, head, EDGE_IDS, steps=1))
    outcome = compiled(pair, tmp_path, compilation_config=DYNAMO, **model.options)
    assert_compiled_right(outcome, pair)


@slow
def test_float16_compiled(workshop, tmp_path):
    pair = CAPABILITIES["deepseek-float16"].build(workshop)
    outcome = compiled(pair, tmp_path, compilation_config=DYNAMO, dtype="float16")
    assert_compiled_right(outcome, pair)
