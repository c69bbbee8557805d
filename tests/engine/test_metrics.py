"""Our metrics among vLLM's, and the warning about a head that is never accepted."""

import json
import re

import eagle_patch
from eagle_patch_reference import engine
from eagle_patch_reference.process import in_child
from eagle_patch_reference.server import serve
from support import draft_oracle
from support.differential import with_tokenizer
from support.marks import every_release, slow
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
    env = {"EAGLE_PATCH": "1", "EAGLE_PATCH_LOOKUP": "1"}
    assert in_child(metrics_without_a_draft, arguments, env=env).value == []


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
