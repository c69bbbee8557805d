"""With ``--nnodes``, every node follows node 0's settings, or the launch says why it cannot."""

import json

import pytest

from eagle_patch_reference import engine
from support import draft_oracle, two_nodes
from support.differential import with_tokenizer
from support.marks import needs, slow
from support.target_cases import attentive, keyed

ON, IDS = {"EAGLE_PATCH": "1"}, (1, 3, 6)
pytestmark = [
    needs("0.11.1"),
    pytest.mark.skipif(not two_nodes.can_make_them(), reason="needs network namespaces and ip"),
]


@pytest.fixture
def launch(workshop, tmp_path):
    def on_two_nodes(pair, *variables, has_head=True):
        command = [str(pair.target), "--enforce-eager", "--dtype=float32", "--max-model-len=128"]
        command += ["--max-num-seqs=4", "--tensor-parallel-size=2"]
        command += ["--tokenizer", with_tokenizer(workshop)["tokenizer"]]
        config = json.dumps(engine.arguments(pair)["speculative_config"])
        command += ["--speculative-config", config] * has_head
        request = {"prompt": pair.prompts, "temperature": 0, "max_tokens": len(pair.completions[0])}
        return two_nodes.complete(command, request, variables, tmp_path)

    return on_two_nodes


def accepted_in(result, logs, pair):
    assert result, "\n".join(logs)
    texts, (_, accepted) = result
    assert [list(map(int, text.split())) for text in texts] == pair.completions
    return accepted


def test_node_0s_variables_replace_the_others(workshop, launch):
    pair = workshop.keyed(workshop.target("qwen2"), IDS)
    first = ON | {"EAGLE_PATCH_AUX_LAYERS": ",".join(map(str, IDS))}
    result, logs = launch(pair, first, ON | {"EAGLE_PATCH_DRAFT_LENGTH": "not a length"})
    assert accepted_in(result, logs, pair) == sum(pair.counts[1])
    assert f"aux layers {list(IDS)}" in logs[1]


@slow
def test_lookup_that_only_node_0_asks_for(workshop, launch):
    pair = attentive(workshop, "qwen2")
    assert accepted_in(*launch(pair, ON | {"EAGLE_PATCH_LOOKUP": "1"}, ON), pair)


@slow
def test_speculation_that_only_node_0_chooses(workshop, launch):
    pair = draft_oracle.build(workshop).pair
    assert accepted_in(*launch(pair, {"EAGLE_PATCH": "auto"}, ON, has_head=False), pair)


@slow
def test_a_node_that_is_not_switched_on_stops_the_launch(workshop, launch):
    result, logs = launch(keyed(workshop, "llama"), ON, {})
    assert result is None and "Node 1 is not patched, but node 0 is" in logs[0]


@slow
def test_a_launch_that_does_not_speculate_runs(workshop, launch):
    pair = keyed(workshop, "qwen2")
    result, logs = launch(pair, ON, ON, has_head=False)
    assert accepted_in(result, logs, pair) == 0
    assert "switched off here too" in logs[1]
