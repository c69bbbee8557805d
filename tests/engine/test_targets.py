"""Each target gives the draft exactly the right states, however the engine is run."""

from dataclasses import replace

import pytest

from benchmarks import cost
from eagle_patch_reference.engine import launch
from eagle_patch_reference.process import in_child
from support.capabilities import assert_right
from support.checkpoints import with_draft
from support.target_cases import EDGE_IDS, FAMILIES, attentive, keyed

KEY = "eagle_aux_hidden_state_layer_ids"


@pytest.mark.parametrize("family", FAMILIES.values())
def test_a_draft_keyed_to_other_layers_is_never_accepted(workshop, family):
    right = keyed(workshop, family)
    assert right.counts == (16, [16])
    outcome = launch(with_draft(right, config={KEY: [2, 4, 6]}), patched=True)
    assert outcome.error is None, outcome.log
    assert outcome.value.completions == right.completions
    assert outcome.value.counts == (32, [0])


@pytest.mark.parametrize("family", FAMILIES.values())
def test_three_tokens_with_chunked_prefill_and_prefix_caching(workshop, family):
    pair = attentive(workshop, family)
    chunked = {"enable_chunked_prefill": True, "max_num_batched_tokens": 24, "block_size": 8}
    # In process, so that the prompts arrive together and are cut in the same places every time.
    env = {"VLLM_ENABLE_V1_MULTIPROCESSING": "0"}
    outcome = launch(pair, patched=True, env=env, rounds=2, enable_prefix_caching=True, **chunked)
    assert outcome.error is None, outcome.log
    cold, warm = outcome.value.previous, outcome.value
    assert cold.cached_tokens == 0 < warm.cached_tokens
    for result in (cold, warm):
        assert result.completions == pair.completions
        assert result.counts[1] == pair.counts[1]
        # Schedulers may test, and reject, a stale or padding draft with a prompt's last chunk.
        assert 0 <= result.counts[0] - pair.counts[0] <= len(pair.prompts)


@pytest.mark.parametrize("ids", [[2, 4, 9], [2, 2, 5], [2, "4", 5]])
def test_bad_ids_stop_the_launch_before_weights_load(workshop, ids):
    outcome = launch(with_draft(keyed(workshop, "qwen2"), config={KEY: ids}), patched=True)
    assert f"The aux layer ids {ids} from {KEY}" in outcome.error
    assert not outcome.began_loading


def test_a_launch_without_speculation(workshop):
    pair = replace(keyed(workshop, "deepseek_v3", EDGE_IDS), counts=(0, []))
    assert_right(launch(pair, patched=True, speculative_config=None), pair)


def test_capture_holds_one_tensor_for_each_aux_layer_and_none_between_steps(workshop):
    pair = keyed(workshop, "deepseek_v3", EDGE_IDS)
    outcome = in_child(cost.tensors_held, pair, env=cost.IN_PROCESS)
    assert outcome.value == (len(EDGE_IDS), 0), outcome.log
