"""``EAGLE_PATCH=auto``, and a speculative config that names only the head."""

import shutil

import pytest

from eagle_patch.launch import manifest
from eagle_patch.launch.drafting import LENGTH, LOOKUP
from eagle_patch_reference import engine
from eagle_patch_reference.process import in_child
from support import draft_oracle, release
from support.checkpoints import with_target
from support.marks import every_release, needs
from support.methods import with_mtp_layer
from support.target_cases import attentive, recurrent

AUTO = {"EAGLE_PATCH": "auto"}


def without_a_head(pair, **options):
    return engine.arguments(pair, speculative_config=None, **options)


def configure(arguments):
    """What the launch would draft with, and the settings that it must not lose."""
    from vllm import EngineArgs

    config = EngineArgs(**arguments).create_engine_config()
    kept = (
        config.scheduler_config.async_scheduling,
        config.cache_config.enable_prefix_caching,
        getattr(config, "use_v2_model_runner", None),
        getattr(config.compilation_config, "cudagraph_mode", None),
    )
    if not (plan := manifest.plan_of(config)):
        assert config.speculative_config is None
        return None, kept
    drafting = plan.launch.drafting
    longest = config.speculative_config.num_speculative_tokens
    return (plan.launch.method.name, longest, drafting.is_tuned, bool(drafting.uses_lookup)), kept


def configured(arguments, env=AUTO):
    outcome = in_child(configure, arguments, env=env)
    assert outcome.error is None, outcome.log
    return *outcome.value, outcome.log


def generate(arguments, pair, rounds=2):
    llm = engine.start(arguments)
    made = [engine.complete(llm, pair.prompts, len(pair.completions[0])) for _ in range(rounds)]
    assert all(x.completions == pair.completions for x in made)
    return draft_oracle.ours(llm), made[-1].cached_tokens


def served(arguments, pair, env=AUTO):
    outcome = in_child(generate, arguments, pair, env=env)
    assert outcome.error is None, outcome.log
    return *outcome.value, outcome.log


@every_release
def test_a_model_alone_gets_lookup_and_keeps_its_prefix_cache(workshop):
    pair = draft_oracle.build(workshop).pair
    arguments = without_a_head(pair, enable_prefix_caching=True, block_size=16)
    metrics, cached, log = served(arguments, pair)
    assert metrics["accepted_tokens", "lookup"] and not metrics["accepted_tokens", "head"]
    assert metrics["estimated_speedup",] != 1
    assert log.count("EAGLE_PATCH=auto: ") == 1 and "up to 15 tokens with lookup" in log
    assert 0 < cached == served(arguments, pair, {"EAGLE_PATCH": "0"})[1]


@every_release
def test_it_keeps_the_scheduling_and_graphs_that_a_head_would(workshop):
    pair = attentive(workshop, "qwen2")
    chosen, kept, _ = configured(without_a_head(pair, enforce_eager=False))
    assert chosen == ("lookup", 15, True, True)
    assert kept == configured(engine.arguments(pair, enforce_eager=False))[1]


@every_release
@needs("0.10.1")
def test_with_graphs_that_are_smaller_than_a_draft(workshop):
    pair = draft_oracle.build(workshop).pair
    arguments = without_a_head(pair, **engine.with_graphs(cudagraph_capture_sizes=[1, 2, 4]))
    assert "with lookup" in served(arguments, pair)[2]


@every_release
@needs("0.11.0")
def test_a_models_own_mtp_layer_is_used(workshop):
    pair = with_mtp_layer(workshop, attentive(workshop, "deepseek_v3"))
    metrics, _, log = served(without_a_head(pair), pair)
    assert metrics["drafted_tokens", "head"] and "with the model's MTP layer and lookup" in log


@pytest.mark.parametrize(
    ("has_tensors", "env", "chosen"),
    [
        (False, AUTO, ("lookup", 15, True, True)),
        pytest.param(True, AUTO | {LOOKUP: "0"}, ("mtp", 7, True, False), marks=needs("0.11.0")),
        (True, {"EAGLE_PATCH": "1", LOOKUP: "1"}, ("lookup", 15, True, True)),
        (True, {"EAGLE_PATCH": "1"}, None),
    ],
)
def test_the_choice_for_a_model_that_declares_an_mtp_layer(workshop, has_tensors, env, chosen):
    pair = attentive(workshop, "deepseek_v3")
    declared = with_target(pair, config={"num_nextn_predict_layers": 1})
    pair = with_mtp_layer(workshop, pair) if has_tensors else declared
    assert configured(without_a_head(pair), env)[0] == chosen


def _connector():
    from vllm.config import KVTransferConfig

    name = "SharedStorageConnector" if release.before("0.13.0") else "ExampleConnector"
    return {"kv_transfer_config": KVTransferConfig(kv_connector=name, kv_role="kv_both")}


@pytest.mark.parametrize(
    ("options", "why"),
    [
        pytest.param(lambda: {"runner": "pooling"}, "not generate text", marks=needs("0.10.1")),
        pytest.param(lambda: {"logits_processors": ["a:B"]}, "logits proc", marks=needs("0.10.2")),
        (_connector, "KV connector"),
        pytest.param(
            lambda: {"pipeline_parallel_size": 2, "async_scheduling": True},
            "asynchronous scheduling off",
            marks=needs("0.16.0", "0.30.0"),
        ),
        pytest.param(
            lambda: {"async_scheduling": True}, "async scheduling", marks=needs("0", "0.11.1")
        ),
    ],
)
@every_release
def test_a_launch_that_cannot_speculate_is_left_as_it_is(workshop, options, why):
    arguments = without_a_head(attentive(workshop, "qwen2"), **options())
    chosen, kept, log = configured(arguments)
    assert (chosen, kept) == configured(arguments, {"EAGLE_PATCH": "0"})[:2]
    [line] = (x for x in log.splitlines() if "EAGLE_PATCH=auto" in x)
    assert "without speculation" in line and why in line


@needs("0.13.0")
def test_a_recurrent_target_gets_lookup_alone_only_if_asked(workshop):
    arguments = without_a_head(recurrent(workshop))
    assert configured(arguments)[0] is None
    assert configured(arguments, AUTO | {LOOKUP: "1"})[0] == ("lookup", 3, True, True)


def test_lookup_is_not_ignored_in_silence_when_eagle_patch_is_off(workshop):
    arguments = without_a_head(attentive(workshop, "qwen2"))
    assert f"{LOOKUP} has no effect" in configured(arguments, {"EAGLE_PATCH": "0", LOOKUP: "1"})[2]


@every_release
def test_a_heads_name_is_enough(workshop, tmp_path):
    pair = draft_oracle.build(workshop).pair
    head = shutil.copytree(pair.draft, tmp_path / "mine")
    arguments = engine.arguments(pair) | {"speculative_config": {"model": str(head)}}
    metrics, *_ = served(arguments, pair, {"EAGLE_PATCH": "1"})
    assert metrics["accepted_tokens", "head"] and metrics["accepted_tokens", "lookup"]


@pytest.mark.parametrize(
    ("given", "options", "env", "chosen"),
    [
        ({}, {}, {}, (7, True, True)),
        ({"num_speculative_tokens": 2}, {}, AUTO, (2, False, False)),
        ({}, {}, {LOOKUP: "0"}, (7, True, False)),
        ({}, {}, {LENGTH: "2"}, (7, False, True)),
        ({}, {"distributed_executor_backend": "external_launcher"}, {}, (3, False, True)),
        pytest.param(
            {"draft_sample_method": "probabilistic"}, {}, {}, (7, True, False), marks=needs("0.22")
        ),
    ],
)
@every_release
def test_the_defaults_give_way(workshop, given, options, env, chosen):
    pair = attentive(workshop, "qwen2")
    short = {"speculative_config": {"model": str(pair.draft)} | given}
    arguments = engine.arguments(pair, **options) | short
    assert configured(arguments, {"EAGLE_PATCH": "1"} | env)[0] == ("eagle3", *chosen)
