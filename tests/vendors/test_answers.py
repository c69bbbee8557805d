"""Launches in which the vendor's own code gives wrong answers, or has an option that would."""

import re
import shutil
import sys
from importlib.metadata import distribution

import pytest

from eagle_patch.platforms.catalogue import installed_adapter
from eagle_patch_reference import engine
from eagle_patch_reference.engine import launch
from eagle_patch_reference.process import in_child
from support import vendor
from support.capabilities import assert_right, fault
from support.checkpoints import with_draft
from support.differential import Request, answers, difference
from support.lifecycle import launch_without
from support.marks import slow
from support.switching_off import switch_off_in_children
from support.target_cases import attentive, keyed

PATCHES = {patch.name for patch in installed_adapter().patches}


@slow
@pytest.mark.parametrize("label", ["{}.dev1", "{}.post1", "0.0.1+vendor"])
def test_the_same_files_under_another_version(workshop, tmp_path, label):
    label = label.format(vendor.VERSION.partition("rc")[0])
    info = tmp_path / f"vllm_{vendor.NAME}-{label}.dist-info"
    shutil.copytree(distribution(f"vllm-{vendor.NAME}")._path, info)
    text = (info / "METADATA").read_text()
    (info / "METADATA").write_text(text.replace(f"Version: {vendor.VERSION}", f"Version: {label}"))
    pair = attentive(workshop, "deepseek_v3")
    work = tmp_path, engine.arguments(pair), pair.prompts, len(pair.completions[0])
    outcome = in_child(generate_with, *work, env={"EAGLE_PATCH": "1"})
    assert_right(outcome, pair)
    assert f"The platform is vllm-{vendor.NAME} {label}." in outcome.log


def generate_with(folder, *work):
    sys.path.insert(0, str(folder))
    return engine.generate(*work)


if vendor.is_ascend("0.13.0rc1", "0.34"):

    @pytest.mark.parametrize("without", [None, *PATCHES & {"ascend-past-tokens"}])
    def test_penalties_with_asynchronous_scheduling(workshop, monkeypatch, without):
        """One request at a time: without Triton, their sampler cannot penalise a batch."""
        pair = attentive(workshop, "llama")
        requests = [Request(x, {"frequency_penalty": -2.0}) for x in pair.prompts]
        batches, alone = {"": requests}, {"max_num_seqs": 1}
        wanted = answers(pair, batches, draft=False, async_scheduling=False, **alone)[""]
        if without:
            switch_off_in_children(without, monkeypatch)
        got = answers(pair, batches, draft=True, async_scheduling=True, **alone)[""]
        assert not got.error and bool(difference(requests, got, wanted)) == bool(without)


if vendor.NAME == "ascend":

    def test_a_target_that_outgrows_its_window(workshop):
        target = workshop.target("mistral", sliding_window=20)
        pair = workshop.attentive(target, target.eagle3_head())
        batches = {"": [Request(x, {"max_tokens": 24}) for x in pair.prompts[:3]]}
        got = answers(pair, batches, draft=True)[""]
        assert not got.error and bool(got.drafts) != ("ascend-windows" in PATCHES)
        # Between these, they drop a window's result even without a head.
        if not vendor.is_ascend("0.12.0rc1", "0.15.0rc1"):
            assert [x["completions"][0]["tokens"] for x in got.outputs] == pair.completions[:3]


for name in PATCHES & {"ascend-graph-sizes", "kunlun-next-token"}:

    def test_steps_that_are_shorter_than_a_prompt(workshop, name=name):
        pair = attentive(workshop, "llama")
        options = vendor.with_graphs("PIECEWISE") | {"max_num_batched_tokens": 16}
        if vendor.NAME == "kunlun":  # whose fault needs a step in which no request has a draft
            options["max_num_seqs"] = 1
        assert launch(pair, patched=True, **options).value.completions == pair.completions
        assert re.match("AssertionError|IndexError", launch_without(name, pair, **options).error)


if "ascend-logprobs" in PATCHES:

    @pytest.mark.parametrize("is_patched", [True, False])
    def test_logprobs_with_synchronous_scheduling(workshop, monkeypatch, is_patched):
        pair = attentive(workshop, "llama")
        batches = {"": [Request(x, {"logprobs": 2}) for x in pair.prompts]}
        wanted = answers(pair, batches, draft=False, async_scheduling=False)[""]
        if not is_patched:
            switch_off_in_children("ascend-logprobs", monkeypatch)
        got = answers(pair, batches, draft=True, async_scheduling=False)[""]
        assert (difference(batches[""], got, wanted) is None) == is_patched == bool(got.accepted)


def options_of(arguments):
    from vllm import EngineArgs

    return EngineArgs(**arguments).create_engine_config().additional_config


if "ascend-whole-states" in PATCHES:

    def test_options_that_would_lose_the_aux_states_are_switched_off(workshop):
        torchair = {"use_cached_graph": True, "use_cached_kv_cache_bytes": True}
        asked = {"enable_shared_expert_dp": True, "torchair_graph_config": torchair}
        arguments = engine.arguments(keyed(workshop, "llama"), additional_config=asked)
        outcome = in_child(options_of, arguments, env={"EAGLE_PATCH": "1"})
        assert outcome.value, outcome.log
        assert not outcome.value["enable_shared_expert_dp"]
        assert not any(outcome.value["torchair_graph_config"].values())
        assert outcome.log.count("does not work with speculation here") == 3

    def test_flash_comm_is_refused(workshop):
        options = {"tensor_parallel_size": 2, "env": {"VLLM_ASCEND_ENABLE_FLASHCOMM1": "1"}}
        outcome = launch(keyed(workshop, "llama"), patched=True, **options)
        assert "Unset VLLM_ASCEND_ENABLE_FLASHCOMM1" in outcome.log and not outcome.began_loading

    def test_an_eagle1_head_with_latent_attention_is_refused(workshop):
        target = workshop.target("deepseek_v3")
        pair = workshop.attentive(target, target.eagle1_head(), steps=1)
        latent = {"architectures": ["DeepseekV3ForCausalLM"], "model_type": "deepseek_v3"}
        outcome = launch(with_draft(pair, config=latent | {"kv_lora_rank": 32}), patched=True)
        assert "no EAGLE-1 head with latent attention" in outcome.problems["unsupported"]


if vendor.NAME == "kunlun":

    @pytest.mark.parametrize("is_patched", [True, False])
    def test_deepseek_after_a_hit_in_the_prefix_cache(workshop, monkeypatch, is_patched):
        pair = attentive(workshop, "deepseek_v3")
        batch = [
            Request([(7 * i + n) % 512 for i in range(150)], {"max_tokens": 1}) for n in (1, 2)
        ]
        room = {"max_model_len": 192, "max_num_batched_tokens": 192, "max_num_seqs": 1}
        if not is_patched:
            switch_off_in_children("kunlun-latent-target", monkeypatch)
        batches = {"first": batch, "again": batch}
        got = answers(pair, batches, draft=True, enable_prefix_caching=True, **room)
        assert (difference(batch, got["again"], got["first"]) is None) == is_patched

    def test_deepseek_with_another_scale_than_v3s(workshop):
        target = workshop.target("deepseek_v3", rope_scaling=vendor.yarn(1.0))
        pair = workshop.attentive(target, target.eagle3_head())
        assert_right(launch(pair, patched=True), pair)
        alone = launch_without("kunlun-latent-target", pair, speculative_config=None)
        assert "wrong tokens" in fault(alone, pair)
