"""Targets that no table describes: their layers and their stream are found at start-up."""

import json
import re
from dataclasses import replace

import pytest

from eagle_patch_reference.engine import launch
from support import odd_models, quantisation, release
from support.capabilities import assert_right
from support.checkpoints import as_ling, with_target
from support.compiling import DYNAMO, assert_compiled_right, compiled
from support.marks import every_release, needs, slow
from support.parallel_cases import STAGE_IDS
from support.target_cases import EDGE_IDS, keyed

SUM, FIRST = "hidden_states + residual", "hidden_states"
#: What vLLM's layers do. EXAONE-4's and StableLM's return a residual that is added already.
STREAMS = {
    "gpt2": FIRST,
    **dict.fromkeys(("granite", "olmo2", "exaone4", "gpt_neox", "stablelm", "starcoder2"), FIRST),
    "phi3": SUM,
}
_FOUND = r"Probed \w+ in \S+ s: its layers are (\S+), their stream is '(.*?)', and (\S+) captures"


def finding(outcome):
    """Its layers, its stream and whose capture it has."""
    (found,) = re.findall(_FOUND, outcome.log)
    return found


@pytest.mark.parametrize(
    "family", [pytest.param(x, marks=every_release if x == "gpt2" else slow) for x in STREAMS]
)
def test_with_graphs(workshop, tmp_path, family):
    pair = keyed(workshop, family, EDGE_IDS)
    outcome = compiled(pair, tmp_path, compilation_config=DYNAMO)
    assert_compiled_right(outcome, pair)
    # Later releases run some of these with Transformers' code, which is not probed.
    if "TransformersForCausalLM" not in outcome.log:
        assert finding(outcome)[1] == STREAMS[family]


@slow
@pytest.mark.parametrize("family", ["exaone4", "phi3"])
@pytest.mark.parametrize("option", ["tensor_parallel_size", "pipeline_parallel_size"])
def test_with_two_workers(workshop, tmp_path, family, option):
    pair = keyed(workshop, family, STAGE_IDS)
    options = {option: 2, "compilation_config": DYNAMO, "env": release.STAGED_RUNNER}
    assert_compiled_right(compiled(pair, tmp_path, **options), pair)


@slow
@pytest.mark.parametrize("family", ["exaone4", "phi3"])
def test_in_bfloat16(workshop, tmp_path, family):
    pair = workshop.keyed(workshop.target(family, decisive=True))
    outcome = compiled(pair, tmp_path, compilation_config=DYNAMO, dtype="bfloat16")
    assert_compiled_right(outcome, pair)
    assert finding(outcome)[1] == STREAMS[family]


@slow
@needs("0.13.0")
def test_a_hybrid_of_recurrent_and_attention_layers(workshop):
    """Its kernels refuse float32, and one of its norms takes its type from the config."""
    pair = workshop.keyed(workshop.target("qwen3_next", decisive=True, same_experts=True))
    half = with_target(pair, config={"dtype": "float16"})
    assert_right(launch(half, patched=True, dtype="float16"), pair)


@slow
def test_with_dummy_weights(workshop):
    outcome = launch(keyed(workshop, "mixtral"), patched=True, load_format="dummy")
    assert outcome.error is None, outcome.log
    assert finding(outcome)[:2] == ("model.layers", SUM)


@slow
def test_with_quantised_weights(workshop):
    pair = keyed(workshop, "granite")
    target = quantisation.quantised(pair.target)
    outcome = launch(pair, patched=True, model=str(target), prepare=quantisation.register)
    assert_right(outcome, pair)


@slow
def test_a_class_that_declares_the_interface_and_captures_nothing(workshop):
    names = {"architectures": ["MiMoForCausalLM"], "num_nextn_predict_layers": 0}
    pair = keyed(workshop, "qwen2")
    assert_right(launch(with_target(pair, config=names), patched=True), pair)


@slow
@needs("0.11.0")
def test_ling_which_transformers_does_not_have(workshop):
    pair = keyed(workshop, "qwen3_moe")
    ling = replace(pair, target=as_ling(pair.target))
    assert_right(launch(ling, patched=True, trust_remote_code=True), pair)


@pytest.mark.parametrize(
    ("prepare", "why"),
    [
        (odd_models.scale_between_layers, "a layer is not given what the one before it returned"),
        pytest.param(odd_models.weigh_the_residual, "exactly one rule must", marks=slow),
        pytest.param(odd_models.loop_over_layers, "not called once each", marks=slow),
    ],
)
@needs("0", "0.18.0")
def test_it_will_not_guess(workshop, prepare, why):
    outcome = launch(keyed(workshop, "mixtral"), patched=True, prepare=prepare)
    assert why in outcome.error
    assert "register_target('MixtralForCausalLM', stream=...)" in outcome.error


def make_a_workspace_in_the_first_call():
    """As cuBLAS and the kernels for experts do. The list stands in for a device's allocator."""
    from vllm import config
    from vllm.model_executor.models.mixtral import MixtralDecoderLayer as Layer
    from vllm.platforms import current_platform

    from eagle_patch_reference.platform.worker import ReferenceWorker as Worker

    workspaces, forward, profile = [], Layer.forward, Worker.determine_available_memory

    def forward_with_a_workspace(layer, positions, hidden_states, residual):
        if not workspaces:
            workspaces.append(12345)
            print("Its config is for", config.get_current_vllm_config().model_config.model)
        return forward(layer, positions, hidden_states, residual)

    def report_and_profile(worker):
        print("Unseen by profiling:", sum(workspaces) - worker.model_runner.model_memory_usage)
        return profile(worker)

    Layer.forward, Worker.determine_available_memory = forward_with_a_workspace, report_and_profile
    type(current_platform).get_current_memory_usage = lambda *_: sum(workspaces)


@every_release
def test_the_first_call_has_the_config_and_its_memory_is_counted(workshop):
    pair, env = keyed(workshop, "mixtral"), {"VLLM_ENABLE_V1_MULTIPROCESSING": "0"}
    outcome = launch(pair, patched=True, prepare=make_a_workspace_in_the_first_call, env=env)
    assert_right(outcome, pair)
    assert finding(outcome)[1] == SUM
    assert f"Its config is for {pair.target}" in outcome.log
    assert "Unseen by profiling: 0\n" in outcome.log


def register_granite():
    from eagle_patch.targets import register_target

    register_target("GraniteForCausalLM", stream=FIRST)


def described(**keys):
    return {"EAGLE_PATCH_TARGET": json.dumps(keys)}


@slow
@pytest.mark.parametrize("way", ["function", "variable"])
def test_a_description_takes_the_probes_place_in_a_spawned_worker(workshop, way):
    pair, env = keyed(workshop, "granite", EDGE_IDS), {"VLLM_WORKER_MULTIPROC_METHOD": "spawn"}
    if way == "function":
        outcome = launch(pair, patched=True, prepare=register_granite, env=env)
    else:
        outcome = launch(pair, patched=True, env=env | described(stream=FIRST))
    assert_right(outcome, pair)
    assert "Probed" not in outcome.log


@needs("0", "0.24.0")
def test_a_description_that_the_layers_do_not_fit_is_refused(workshop):
    outcome = launch(keyed(workshop, "granite", EDGE_IDS), patched=True, env=described(stream=SUM))
    assert "no vLLM layers at model.layers that take hidden_states and residual" in outcome.error
    assert not outcome.began_loading
