"""Our metrics among vLLM's, and the warning about a head that is never accepted."""

import importlib.util
import json
import re
from pathlib import Path

import pytest

import eagle_patch
from eagle_patch_reference import engine
from eagle_patch_reference.process import in_child
from eagle_patch_reference.server import serve
from support import draft_oracle
from support.differential import with_tokenizer
from support.marks import every_release, needs, slow
from support.target_cases import attentive, keyed

WARNING = "almost never accepted"


def generate_with_a_report(arguments, pair):
    """No option is held back on every release, so this adds a rule of its own."""
    import vllm.v1.core.sched.scheduler  # noqa: F401

    from eagle_patch.core.hooks import Owner
    from eagle_patch.seams.holds import ALWAYS, Rule
    from eagle_patch.seams.scheduling import HOLDING_DRAFTS

    def hold_the_extra_one(scheduler, request):
        return ALWAYS if request.num_prompt_tokens == 3 else None

    HOLDING_DRAFTS.on(Rule("extra", hold_the_extra_one)).hooks[0].attach(Owner(0, "launch-check"))
    llm = engine.start(arguments)
    engine.complete(llm, [[1, 2, 3]], 4)
    engine.complete(llm, pair.prompts, len(pair.completions[0]))
    return draft_oracle.ours(llm)


@every_release
def test_a_fixed_length(workshop):
    pair = attentive(workshop, "qwen2")
    outcome = in_child(
        generate_with_a_report, engine.arguments(pair), pair, env={"EAGLE_PATCH": "1"}
    )
    assert outcome.value, outcome.log
    metrics, (drafts, accepted) = outcome.value, pair.counts
    [info] = [key for key in metrics if key[0] == "info"]
    assert (info[1], info[3]) == (eagle_patch.__version__, "2,4,5")
    assert "launch-check" in info[2].split(",") and "draft-control" not in info[2]
    assert metrics == {
        info: 1,
        ("draft_length",): 3,
        ("drafted_tokens", "head"): metrics["drafted_tokens", "head"],
        ("accepted_tokens", "head"): sum(accepted),
        ("drafted_tokens", "lookup"): 0,
        ("accepted_tokens", "lookup"): 0,
        ("undrafted_requests", "extra"): 1,
    }
    # Some releases shorten a request's last draft.
    assert 3 * (drafts - len(pair.prompts)) <= metrics["drafted_tokens", "head"] <= 3 * drafts


def metrics_without_a_draft(arguments):
    return [*draft_oracle.ours(engine.start(arguments))]


def test_a_launch_without_a_draft_has_none(workshop):
    arguments = engine.arguments(keyed(workshop, "qwen2"), speculative_config=None)
    env = {"EAGLE_PATCH": "1"}
    assert in_child(metrics_without_a_draft, arguments, env=env).value == []


def metrics_before_and_after(arguments, pair):
    llm = engine.start(arguments)
    before = draft_oracle.ours(llm)
    engine.complete(llm, pair.prompts, len(pair.completions[0]))
    return before, draft_oracle.ours(llm)


def test_lookup_alone_shows_no_head(workshop):
    """The alert rules tell such a launch from a head that is off by these zeros."""
    pair = draft_oracle.build(workshop).pair
    arguments = engine.arguments(pair, speculative_config=None)
    outcome = in_child(metrics_before_and_after, arguments, pair, env={"EAGLE_PATCH": "auto"})
    assert outcome.value, outcome.log
    for metrics in outcome.value:
        assert metrics["draft_length",] == metrics["drafted_tokens", "head"] == 0
    assert outcome.value[1]["accepted_tokens", "lookup"]


@slow
def test_they_are_served(workshop, tmp_path):
    pair = draft_oracle.build(workshop).pair
    command = [str(pair.target), "--enforce-eager", "--dtype=float32", "--max-model-len=128"]
    command += ["--tokenizer", with_tokenizer(workshop)["tokenizer"]]
    command += ["--speculative-config", json.dumps(engine.arguments(pair)["speculative_config"])]
    with serve(
        command, {"EAGLE_PATCH": "1", "EAGLE_PATCH_LOOKUP": "1"}, tmp_path / "log"
    ) as server:
        request = {"prompt": pair.prompts, "temperature": 0, "max_tokens": 40, "ignore_eos": True}
        server.post("/v1/completions", request)
        text, (_, accepted) = server.get("/metrics"), server.counts()
    found = re.findall(r'(?m)^vllm:eagle_patch_accepted_tokens_total{.*source="(\w+)"} (\S+)', text)
    by_source = {source: float(count) for source, count in found}
    assert by_source["lookup"] and by_source["head"] + by_source["lookup"] == accepted
    assert "vllm:eagle_patch_info{" in text and "vllm:eagle_patch_draft_length{" in text


def named_in_the_rules_and_the_dashboard():
    folder = Path(eagle_patch.__file__).with_name("metrics")
    text = (folder / "alerts.yaml").read_text() + (folder / "dashboard.json").read_text()
    return set(re.findall(r"vllm:\w+", text))


def log_two_engines(arguments, logger_class):
    """Each step of engine 1 has ten times the drafts of engine 0's. Yields after each round."""
    from vllm.engine.arg_utils import EngineArgs
    from vllm.v1.metrics.stats import IterationStats
    from vllm.v1.spec_decode.metrics import SpecDecodingStats

    from eagle_patch.metrics import series
    from eagle_patch.seams.reports import Report

    logger = logger_class(EngineArgs(**arguments).create_engine_config(), [0, 1])
    for _ in range(2):
        for index, scale in enumerate((1, 10)):
            drafts, iteration = SpecDecodingStats.new(3), IterationStats()
            drafts.num_draft_tokens = drafts.num_verified_tokens = 5 * scale
            drafts.num_accepted_tokens = 3 * scale
            iteration.num_generation_tokens = 5 * scale
            report = Report(speed_up=scale, looked_up=2 * scale, looked_up_accepted=2 * scale)
            report.count_undrafted("extra", scale)
            stats = series._stats_class()(spec_decoding_stats=drafts, eagle_patch=report)
            logger.record(stats, iteration, engine_idx=index)
        yield


def names_in_prometheus(arguments):
    from prometheus_client import generate_latest
    from vllm.v1.metrics.loggers import PrometheusStatLogger

    next(log_two_engines(arguments, PrometheusStatLogger))
    return re.findall(r'(?m)^(vllm:\w+){.*engine="1",model_name=', generate_latest().decode())


@every_release
@needs("0.11.0")  # before it, vLLM refuses to log two engines that speculate
def test_the_rules_and_the_dashboard_name_only_real_metrics(workshop):
    arguments = engine.arguments(attentive(workshop, "qwen2"))
    outcome = in_child(names_in_prometheus, arguments, env={"EAGLE_PATCH": "1"})
    assert outcome.value, outcome.log
    named = named_in_the_rules_and_the_dashboard()
    assert len(named) == 7 and named <= {*outcome.value}


def last_round_in_ray(arguments):
    """What Ray's own classes hand to its exporter, with no cluster behind them."""
    from ray.util import metrics
    from vllm.v1.metrics import ray_wrappers

    ray_wrappers.ray_metrics = metrics  # some releases go without it unless Ray Serve is installed
    found, record = {}, metrics.Metric._record

    def watched(metric, value, tags=None):
        labels = metric._get_final_tags(tags)
        if name := metric.info["name"].partition("eagle_patch_")[2]:
            found[name, labels["engine"], labels.get("source") or labels.get("reason")] = value
        record(metric, value, tags)

    metrics.Metric._record = watched
    rounds = log_two_engines(arguments, ray_wrappers.RayPrometheusStatLogger)
    next(rounds)
    found.clear()  # as Ray does with its gauges, whenever it exports them
    next(rounds)
    return found


@pytest.mark.skipif(not importlib.util.find_spec("ray"), reason="this release installs no Ray")
@every_release
@needs("0.11.0")  # before it, vLLM refuses to log two engines that speculate
def test_under_ray_each_series_keeps_its_labels_and_no_gauge_vanishes(workshop):
    arguments = engine.arguments(attentive(workshop, "qwen2"))
    outcome = in_child(last_round_in_ray, arguments, env={"EAGLE_PATCH": "1"})
    assert outcome.value, outcome.log
    for index, scale in (("0", 1), ("1", 10)):
        assert {(a, c): x for (a, b, c), x in outcome.value.items() if b == index} == {
            ("info", None): 1,
            ("draft_length", None): 3,
            ("estimated_speedup", None): scale,
            ("drafted_tokens", "head"): 3 * scale,
            ("accepted_tokens", "head"): scale,
            ("drafted_tokens", "lookup"): 2 * scale,
            ("accepted_tokens", "lookup"): 2 * scale,
            ("undrafted_requests", "extra"): scale,
        }


@every_release
def test_a_head_that_is_never_accepted_gets_one_warning(workshop):
    pair, env = keyed(workshop, "qwen2"), {"EAGLE_PATCH_AUX_LAYERS": "1,3,6"}
    outcome = engine.launch(pair, patched=True, rounds=6, env=env)
    assert outcome.value.completions == pair.completions
    assert outcome.log.count(WARNING) == 1
    assert "(1) it was trained on other aux layers than [1, 3, 6]" in outcome.log
    assert f"eagle-patch bench {pair.target} {pair.draft}" in outcome.log


def test_a_head_that_works_gets_none(workshop):
    outcome = engine.launch(attentive(workshop, "qwen2"), patched=True, rounds=3)
    assert 3 * outcome.value.counts[0] > 64 and WARNING not in outcome.log
