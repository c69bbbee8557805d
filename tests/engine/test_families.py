"""Each family's row, against Transformers; and families that have no row."""

import pytest

from eagle_patch_reference.engine import launch
from support import release
from support.capabilities import assert_right
from support.cases import CAPABILITIES
from support.compiling import DYNAMO, assert_compiled_right, compiled
from support.family_cases import MODELS
from support.marks import slow
from support.pairs import supported
from support.target_cases import EDGE_IDS, keyed

#: One of each kind of row.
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
@pytest.mark.skipif(not supported("deepseek_v3"), reason="refused on this release")
def test_float16_compiled(workshop, tmp_path):
    pair = CAPABILITIES["deepseek-float16"].build(workshop)
    outcome = compiled(pair, tmp_path, compilation_config=DYNAMO, dtype="float16")
    assert_compiled_right(outcome, pair)


def register_granite():
    from eagle_patch.targets import register_target

    register_target("GraniteForCausalLM", stream="hidden_states")


def register_wrongly():
    from eagle_patch.targets import register_target

    register_target("GraniteForCausalLM", stream="hidden_states + residual")


@pytest.mark.skipif(not release.before("0.24.0"), reason="vLLM has EAGLE-3 for Granite")
class TestAnUnknownFamily:
    @pytest.fixture(scope="class")
    @classmethod
    def pair(cls, workshop):
        return keyed(workshop, "granite", EDGE_IDS)

    def test_is_refused(self, pair):
        outcome = launch(pair, patched=True)
        assert "register_target('GraniteForCausalLM', stream=...)" in outcome.error
        assert not outcome.began_loading

    @slow
    def test_works_in_a_spawned_worker_once_registered(self, pair):
        env = {"VLLM_WORKER_MULTIPROC_METHOD": "spawn"}
        assert_right(launch(pair, patched=True, prepare=register_granite, env=env), pair)

    def test_is_refused_if_its_layers_are_not_as_registered(self, pair):
        outcome = launch(pair, patched=True, prepare=register_wrongly)
        assert (
            "no vLLM layers at model.layers that take hidden_states and residual" in outcome.error
        )
        assert not outcome.began_loading
