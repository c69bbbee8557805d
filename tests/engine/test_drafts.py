"""The Qwen2 EAGLE-1 model, and what launches make of draft checkpoints."""

from dataclasses import replace

import pytest
import torch

from eagle_patch_reference.engine import arguments, launch
from eagle_patch_reference.process import in_child
from support import quantisation, release
from support.capabilities import assert_right
from support.cases import CAPABILITIES
from support.checkpoints import DROP, read, with_draft
from support.draft_cases import qwen2_eagle, random_embedding
from support.marks import needs

ATTENTION = "layers.0.self_attn"


@pytest.fixture(scope="module")
def pair(workshop):
    pair = qwen2_eagle(workshop)
    assert pair.counts == (16, [16])
    return pair


@pytest.mark.parametrize("name", ["fc.bias", *(f"{ATTENTION}.{x}_proj.bias" for x in "qkv")])
def test_every_bias_counts(pair, name):
    zeroed = torch.zeros_like(read(pair.draft)[1][name])
    outcome = launch(with_draft(pair, tensors={name: zeroed}), patched=True)
    assert outcome.value.completions == pair.completions
    assert outcome.value.counts[1][0] < pair.counts[1][0]


@pytest.mark.parametrize("name", ["EagleQwen2ForCausalLM", "EagleQwen2ForCausalLMEagle"])
def test_prefixed_names_with_prefixed_tensors_and_no_method(pair, name):
    draft = with_draft(
        pair, config={"architectures": [name]}, rename={"layers.": "model.layers."}
    ).draft
    renamed = replace(pair, draft=draft.rename(draft.with_name(f"{draft.name}_eagle")))
    assert_right(launch(renamed, patched=True, speculative_config={"method": None}), renamed)


def test_an_unused_tensor_is_named(pair):
    extra = {"layers.0.input_layernorm.weight": torch.ones(128)}
    outcome = launch(with_draft(pair, tensors=extra), patched=True)
    assert "has no use for layers.0.input_layernorm.weight" in outcome.error


def test_a_missing_tensor_is_named_before_weights_load(pair):
    outcome = launch(with_draft(pair, tensors={f"{ATTENTION}.v_proj.bias": DROP}), patched=True)
    assert f"lacks {ATTENTION}.v_proj.bias" in outcome.error
    assert not outcome.began_loading


def test_bad_input_stops_a_launch_before_weights_load(pair, tmp_path):
    truncated = with_draft(pair).draft
    (truncated / "model.safetensors").write_bytes(
        (pair.draft / "model.safetensors").read_bytes()[:-4]
    )
    for broken, options, cause in (
        (replace(pair, draft=tmp_path / "absent"), {}, "absent: no such folder"),
        (replace(pair, draft=truncated), {}, "model.safetensors: truncated"),
        (replace(pair, draft=pair.target), {}, "not an EAGLE head"),
        (pair, {"speculative_config": {"method": "eagle3"}}, 'use "eagle"'),
    ):
        outcome = launch(broken, patched=True, **options)
        assert cause in outcome.error
        assert not outcome.began_loading


def test_a_draft_without_weights_stops_the_worker(workshop):
    bare = with_draft(qwen2_eagle(workshop))
    (bare.draft / "model.safetensors").unlink()
    outcome = launch(bare, patched=True)
    assert "has no .safetensors or .bin file" in outcome.error
    assert not outcome.began_loading


def assert_right_on_v2(workshop, name):
    pair = CAPABILITIES[name].build(workshop)
    outcome = launch(pair, patched=True, env=release.RUNNERS["v2"], async_scheduling=True)
    assert_right(outcome, pair)


@needs("0.12.0")
def test_a_heads_own_weights_on_v2(workshop):
    assert_right_on_v2(workshop, "eagle1-qwen2-home-made")


@needs("0.17.0")
def test_a_head_without_aux_states_on_v2(workshop):
    assert_right_on_v2(workshop, "layout-modelopt-no-aux")


@pytest.mark.parametrize("part", ["target", "draft"])
def test_target_and_draft_have_their_own_quantisation(pair, part):
    mixed = replace(pair, **{part: quantisation.quantised(getattr(pair, part))})
    assert_right(launch(mixed, patched=True, prepare=quantisation.register), mixed)


def reload_draft(options):
    """In a worker: what the model says of itself, and what ``load_weights`` returns."""
    from vllm import LLM
    from vllm.model_executor.models.interfaces import supports_lora

    def inspect(worker):
        runner = worker.model_runner
        head = (getattr(runner, "drafter", None) or runner.speculator).model
        tensors = read(options["draft"])[1]
        shared = head.lm_head is runner.get_model().lm_head
        return supports_lora(head), shared, sorted(head.load_weights(tensors.items()))

    return LLM(**options["engine"]).collective_rpc(inspect)[0]


def test_it_is_a_complete_model(pair):
    options = {"engine": arguments(pair), "draft": pair.draft}
    outcome = in_child(
        reload_draft, options, env={"EAGLE_PATCH": "1", "VLLM_ENABLE_V1_MULTIPROCESSING": "0"}
    )
    layer = ("mlp.down_proj.weight", "mlp.gate_up_proj.weight", "post_attention_layernorm.weight")
    layer += ("self_attn.o_proj.weight", "self_attn.qkv_proj.bias", "self_attn.qkv_proj.weight")
    names = ["model.fc.bias", "model.fc.weight", *(f"model.layers.0.{name}" for name in layer)]
    assert outcome.value == (True, True, names), outcome.log


def test_two_ranks_with_an_embedding_that_is_the_targets_on_one(workshop):
    """Each rank decides from its own shard whether to share, and the two decide differently."""
    own = workshop.target("qwen2").trace.embedding.clone()
    own[256:] = random_embedding()[256:]
    pair = with_draft(qwen2_eagle(workshop, embedding=own), tensors={"embed_tokens.weight": own})
    assert_right(launch(pair, patched=True, tensor_parallel_size=2), pair)


def test_inferred_ids_are_a_warning_once(workshop):
    outcome = launch(CAPABILITIES["layout-modelopt"].build(workshop), patched=True)
    (line,) = [line for line in outcome.log.splitlines() if "EAGLE-3 aux layers" in line]
    assert "WARNING" in line
    assert "[1, 3, 7]" in line
    assert "try EAGLE_PATCH_AUX_LAYERS=0,2,6" in line
