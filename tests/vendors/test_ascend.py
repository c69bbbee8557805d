"""vllm-ascend's own platform, worker, runner, proposer and attention, over a stand-in device."""

import functools
import json
import re
from dataclasses import replace

import pytest

from eagle_patch.backends import DraftBackend, register_backend
from eagle_patch.vendors import ascend
from eagle_patch_reference import engine
from eagle_patch_reference.engine import launch
from eagle_patch_reference.process import in_child
from support import lifecycle, release
from support.capabilities import assert_right, fault
from support.cases import CAPABILITIES
from support.draft_cases import qwen2_eagle
from support.interpreter import cli
from support.marks import slow
from support.target_cases import attentive, keyed

#: For each patch of the adapter: a pair that needs it, and what goes wrong without it.
NEEDED_BY = {
    "ascend-dense-draft": (lambda x: keyed(x, "deepseek_v3"), "AssertionError"),
    "ascend-rejected-tokens": (lambda x: attentive(x, "llama"), "wrong drafts"),
    "ascend-own-weights": (lambda x: qwen2_eagle(x, own_lm_head=True), "wrong drafts"),
}
REFUSED = {"two-layer-head": "only heads of one layer", "pipeline-deepseek": "Use one stage"}
#: vllm-ascend applies a sliding window only in steps of one token for each request.
WINDOWED_TARGETS = ("eagle3-gemma2", "eagle3-gemma3", "sliding-window-target")
#: These rely on the reference platform, or on vLLM's own runners or attention.
NOT_FOR_ASCEND = re.compile(r"graphs-|v2-runner|deepseek-v32|backend-|mla-|quantised-target")
SHOULD_WORK = [
    name
    for name in CAPABILITIES
    if release.cell(name).result in ("native", "patched")
    and not (name in REFUSED or name in WINDOWED_TARGETS or NOT_FOR_ASCEND.match(name))
]


def launch_without(patch, pair, prepare=None):
    work = engine.arguments(pair), pair.prompts, len(pair.completions[0]), 1, prepare
    return in_child(lifecycle.run_without, patch, engine.generate, work, env={"EAGLE_PATCH": "1"})


@pytest.mark.parametrize("family", ["llama", "deepseek_v3"])
def test_the_target_alone_gives_transformers_tokens(workshop, family):
    pair = keyed(workshop, family)
    outcome = launch(pair, patched=False, speculative_config=None)
    assert_right(outcome, replace(pair, counts=(0, [])))
    assert outcome.runner is None and "vllm_ascend" in outcome.log, "the reference platform ran"


def test_every_patch_is_shown_to_be_needed():
    assert {patch.name for patch in ascend.PATCHES} == {
        *NEEDED_BY,
        "ascend-backends",
        "ascend-limits",
    }


@pytest.mark.parametrize("patch", NEEDED_BY)
def test_a_pair_fails_without_its_patch(workshop, patch):
    build, expected = NEEDED_BY[patch]
    pair = build(workshop)
    assert_right(launch(pair, patched=True), pair)
    assert expected in fault(launch_without(patch, pair), pair)


@pytest.mark.parametrize(
    "options",
    [
        {},
        pytest.param({"async_scheduling": True}, marks=slow),
        pytest.param({"speculative_config": {"disable_padded_drafter_batch": True}}, marks=slow),
        pytest.param({"tensor_parallel_size": 2}, marks=slow),
    ],
    ids=["default", "async", "unpadded", "two-ranks"],
)
def test_deepseek_with_three_draft_tokens(workshop, options):
    pair = attentive(workshop, "deepseek_v3")
    assert_right(launch(pair, patched=True, **options), pair)


@slow
def test_deepseek_in_a_new_interpreter(workshop):
    """The other launches are forked, with vLLM's runner imported before the vendor's."""
    pair = attentive(workshop, "deepseek_v3")
    work = engine.arguments(pair), pair.prompts, len(pair.completions[0])
    assert_right(in_child(engine.generate, *work, env={"EAGLE_PATCH": "1"}, warm=False), pair)


@slow
def test_status_lists_the_adapter():
    report = json.loads(cli("status", "--json").stdout)
    states = {patch["name"]: patch["state"] for patch in report["patches"]}
    assert {states[patch.name] for patch in ascend.PATCHES} == {"applied"}


def test_deepseek_with_only_a_prompt_that_is_shorter_than_a_draft(workshop):
    pair = keyed(workshop, "deepseek_v3")
    prompt, completion = min(
        zip(pair.prompts, pair.completions, strict=True), key=lambda x: len(x[0])
    )
    pair = replace(pair, prompts=[prompt], completions=[completion], steps=len(prompt))
    outcome = launch(pair, patched=True)
    assert outcome.error is None, outcome.log
    assert outcome.value.completions == pair.completions
    drafts, accepted = outcome.value.counts
    assert accepted[0] == drafts > 0


@slow
def test_deepseek_with_chunked_prefill(workshop):
    pair = keyed(workshop, "deepseek_v3")
    outcome = launch(pair, patched=True, max_num_batched_tokens=16)
    assert outcome.value.completions == pair.completions
    assert outcome.value.counts[1] == pair.counts[1]  # drafts after a chunk are counted too


@pytest.mark.parametrize("name", REFUSED)
def test_what_their_proposer_cannot_run_is_refused(workshop, name):
    outcome = CAPABILITIES[name].launch(CAPABILITIES[name].build(workshop), patched=True)
    assert REFUSED[name] in outcome.problems["unsupported"]
    assert not outcome.began_loading


@slow
@pytest.mark.parametrize("name", WINDOWED_TARGETS)
def test_a_sliding_window_is_wrong_even_without_the_shim_or_a_draft(workshop, name):
    pair = CAPABILITIES[name].build(workshop)
    outcome = CAPABILITIES[name].launch(pair, patched=False, speculative_config=None)
    assert outcome.value.completions != pair.completions


class Rebuilder(DraftBackend):
    """Has the vendor's builder make each step's metadata from the batch that it is given."""

    def build(self, step):
        print(f"backend builds {step.phase.name} {step.index}", flush=True)
        if step.batch is None:
            return None
        assert step.seq_lens_cpu.tolist() == step.batch.seq_lens[: step.batch.num_reqs].tolist()
        return step.build(replace(step.batch))


class Vandal(DraftBackend):
    def build(self, step):
        metadata = step.build()
        if metadata is not None and step.index == 2:
            metadata.seq_lens_list = [1] * len(metadata.seq_lens_list)
        return metadata


def test_a_backend_builds_every_step(workshop):
    def steps(outcome):
        assert_right(outcome, pair)
        return re.findall(r"backend builds (\w+ \d)", outcome.log)

    pair = attentive(workshop, "deepseek_v3")
    prepare = functools.partial(register_backend, Rebuilder())
    seen = steps(launch(pair, patched=True, prepare=prepare))
    real = [step for step in seen if not step.startswith("DUMMY")]
    assert seen[:3] == ["DUMMY 0", "DUMMY 1", "DUMMY 2"]
    assert real and real == ["FIRST_PASS 0", "DECODE 1", "DECODE 2"] * (len(real) // 3)
    assert steps(launch_without("ascend-backends", pair, prepare)) == []


def test_the_draft_runs_on_the_backends_metadata(workshop):
    pair = attentive(workshop, "deepseek_v3")
    outcome = launch(pair, patched=True, prepare=functools.partial(register_backend, Vandal()))
    assert outcome.value.completions == pair.completions
    assert outcome.value.counts[1][2] < pair.counts[1][2]


@slow
@pytest.mark.parametrize("name", SHOULD_WORK)
def test_capability(workshop, name):
    pair = CAPABILITIES[name].build(workshop)
    assert_right(CAPABILITIES[name].launch(pair, patched=True), pair)
