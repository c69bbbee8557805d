"""What only the CPU build's own patches do, and that a launch fails without each of them."""

import pytest

from eagle_patch.platforms.cpu import PATCHES
from eagle_patch_reference import engine
from eagle_patch_reference.process import in_child
from support import distribution, lifecycle, release
from support.capabilities import assert_right, fault
from support.cpu_build import CASES, IS_REAL, SPAWNED
from support.marks import needs, slow
from support.parallel_cases import STAGE_IDS
from support.records import by_the_record
from support.request_launches import compare
from support.switching_off import switch_off_in_children
from support.target_cases import attentive

IN_RANGE = {patch.name for patch in PATCHES if by_the_record(patch).state == "acts"}
real_kernels = pytest.mark.skipif(not IS_REAL, reason="it is about the real kernels")


def on_another_processor():
    from vllm.v1.attention.backends import cpu_attn

    cpu_attn._CPU_ARCH_PREFER_MIXED_BATCH = ()


@pytest.mark.skipif("cpu-mixed-batches" not in IN_RANGE, reason="it treats all processors alike")
def test_on_a_processor_whose_attention_treats_prompts_apart(workshop):
    pair = attentive(workshop, "llama")
    assert_right(engine.launch(pair, patched=True, prepare=on_another_processor), pair)
    assert fault(lifecycle.launch_without("cpu-mixed-batches", pair, on_another_processor), pair)


def whole_prompts():
    """As vLLM does on the processors that it has no chunked prefill for."""
    import torch
    from vllm.platforms import CpuArchEnum, current_platform

    torch.set_num_threads(2)  # on one, Intel's extension cannot decode more than three rows
    type(current_platform).get_cpu_architecture = classmethod(lambda cls: CpuArchEnum.ARM)


@needs("0", "0.11.1")
def test_without_chunked_prefill(workshop):
    pair = attentive(workshop, "llama")
    outcome = engine.launch(pair, patched=True, prepare=whole_prompts, enable_prefix_caching=False)
    assert_right(outcome, pair)


#: They have tests of their own, here.
_APART = {"cpu-mixed-batches", "cpu-accept-drafts", "cpu-matmul"}
_APART |= {"cpu-greedy-sampling", "cpu-greedy-drafting", "cpu-seeds"}
if IS_REAL:  # for models this small, the real kernel gets by with a plan for other heads
    _APART.add("cpu-head-shape")
if not release.before("0.14.0"):  # from which only a request's first draft is affected
    _APART.add("cpu-draft-lengths")


@pytest.mark.parametrize("name", sorted(IN_RANGE - _APART))
def test_a_launch_fails_without_the_patch(workshop, name):
    pair = CASES["own-kv-heads"].build(workshop)
    work = engine.generate, (engine.arguments(pair), pair.prompts, len(pair.completions[0]))
    if name == "cpu-draft-lengths":  # on some releases, a GPU's patch parts the same two halves
        work = lifecycle.run_without, ("pending-lengths", *work)
    outcome = in_child(lifecycle.run_without, name, *work, env={"EAGLE_PATCH": "1"})
    assert fault(outcome, pair)
    assert name != "cpu-draft-lengths" or outcome.value.completions == pair.completions


@needs("0", "0.20.0")
def test_sampling_fails_without_our_ops(workshop):
    pair = attentive(workshop, "qwen2")
    work = str(pair.target), engine.arguments(pair)["speculative_config"], None
    without = lifecycle.run_without, "cpu-accept-drafts", distribution.sample, work
    assert "not subscriptable" in in_child(*without, env={"EAGLE_PATCH": "1"}).error


@pytest.mark.skipif("cpu-seeds" not in IN_RANGE, reason="its sampler keeps every seed")
def test_a_seed_is_lost_beside_other_requests_without_the_patch(workshop, monkeypatch):
    switch_off_in_children("cpu-seeds", monkeypatch)
    assert compare(workshop, "options-v1-sync", ["seed"])["seed"].result == "wrong"


def _watch(arguments, prompts):
    """The names of the ops that run."""
    import torch

    llm = engine.start(arguments)
    with torch.profiler.profile() as profile:
        engine.complete(llm, prompts, 8)
    return {event.name for event in profile.events()}


def ops_of(pair, **options):
    arguments = engine.arguments(pair, **options)
    outcome = in_child(_watch, arguments, pair.prompts, env={"EAGLE_PATCH": "1"})
    assert outcome.error is None, outcome.log
    return outcome.value


@pytest.mark.parametrize("is_eager", [True, pytest.param(False, marks=slow)])
def test_every_linear_layer_has_our_matmul(workshop, is_eager):
    ops = ops_of(attentive(workshop, "qwen2"), enforce_eager=is_eager)
    assert "eagle_patch::linear" in ops
    # Before 0.11.1, attention has products of its own.
    products = {"aten::linear"} | (
        set() if release.before("0.11.1") else {"aten::mm", "aten::addmm"}
    )
    assert not ops & products


@needs("0.11.1", "0.20.0")
def test_greedy_steps_take_the_short_cuts(workshop):
    ops = ops_of(attentive(workshop, "qwen2"))
    assert {"eagle_patch::pick_tokens", "eagle_patch::accept_drafts"} <= ops
    # The rejection sampler's, and the head's spreading of its logits.
    assert not ops & {"aten::softmax", "aten::new_full"}


def test_a_launch_without_a_head_is_not_changed(workshop):
    ops = ops_of(attentive(workshop, "qwen2"), speculative_config=None)
    assert "aten::linear" in ops and not any(op.startswith("eagle_patch") for op in ops)


def _at_every_length(arguments, prompts):
    from eagle_patch.cli.bench.timing import draft_with

    llm, found = engine.start(arguments), []
    for length in range(4):
        draft_with(llm, length, False)
        found.append(engine.complete(llm, prompts, 48))
    return found


@real_kernels
@needs("0.11.1")
def test_an_answer_in_bfloat16_is_the_same_at_every_draft_length(workshop):
    pair = attentive(workshop, "qwen2")
    arguments = engine.arguments(pair, dtype="bfloat16", enable_prefix_caching=False)
    env = {"EAGLE_PATCH": "1", "EAGLE_PATCH_DRAFT_LENGTH": "3"}
    # Three requests of four tokens are a batch that even a CPU with AMX leaves to our kernel.
    outcome = in_child(_at_every_length, arguments, pair.prompts[:3], env=env)
    assert outcome.error is None, outcome.log
    plain, *drafted = outcome.value
    assert all(x.completions == plain.completions and x.counts[1][0] for x in drafted)


@slow
@needs("0", "0.22.0")
def test_two_pipeline_stages(workshop):
    pair = attentive(workshop, "qwen2", STAGE_IDS)
    assert_right(engine.launch(pair, patched=True, pipeline_parallel_size=2, **SPAWNED), pair)


@needs("0.16.0", "0.20.0")
def test_parallel_drafting_is_refused_before_weights_load(workshop):
    pair = attentive(workshop, "qwen2")
    outcome = engine.launch(pair, patched=True, speculative_config={"parallel_drafting": True})
    assert "parallel_drafting needs a kernel" in outcome.problems["unsupported"]
    assert not outcome.began_loading
