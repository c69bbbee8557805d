"""Faults that need a GPU to show. Here each test looks for the fault's cause."""

import pytest
import torch
from engine.test_engine_features import FIRST_RUNNER, IN_PROCESS, ON

from eagle_patch_reference import engine
from eagle_patch_reference.process import in_child
from support import attention_cases, release, request_inputs
from support.differential import with_tokenizer
from support.host_reads import PendingCopies
from support.marks import every_release, needs, slow
from support.target_cases import attentive


def changed_before_the_copy(arguments, prompts):
    """The places that started such a copy, in any step, up to the end of its drafting."""
    from vllm import SamplingParams
    from vllm.v1.worker.gpu_model_runner import GPUModelRunner

    copies, changed, propose = PendingCopies(), set(), GPUModelRunner.propose_draft_token_ids
    execute = GPUModelRunner.execute_model

    def forget_and_execute(*args, **kwargs):
        copies.pending.clear()
        return execute(*args, **kwargs)

    def propose_and_look(*args, **kwargs):
        drafts = propose(*args, **kwargs)
        assert copies.pending
        changed.update(copies.changed())
        return drafts

    GPUModelRunner.execute_model = forget_and_execute
    GPUModelRunner.propose_draft_token_ids = propose_and_look
    with copies:
        engine.start(arguments).generate(prompts, SamplingParams(temperature=0, max_tokens=6))
    return changed


@every_release
@needs("0.11.0", "0.34.0")
@pytest.mark.parametrize("kind", ["text", pytest.param("pictures", marks=slow)])
def test_nothing_changes_while_it_is_being_copied(workshop, kind):
    if kind == "pictures":
        pair, batches, options = request_inputs.pictures(workshop, "v1")
        prompts = [batches["picture-4"][0].prompt]
    else:
        pair, options = attentive(workshop, "qwen2"), {}
        prompts = [{"prompt_token_ids": prompt} for prompt in pair.prompts]
    options = with_tokenizer(workshop) | options | {"async_scheduling": False}
    work = engine.arguments(pair, **options), prompts
    outcome = in_child(changed_before_the_copy, *work, env=ON | IN_PROCESS | FIRST_RUNNER)
    assert outcome.value == set(), outcome.log


def sizes_during_captures(arguments):
    """For each call of attention: the tokens that it is told of, and those in its buffers."""
    from vllm.v1.attention.backends.flash_attn import FlashAttentionImpl
    from vllm.v1.worker.gpu.model_runner import GPUModelRunner

    sizes, attend, capture = [], FlashAttentionImpl.forward, GPUModelRunner.capture_model

    def note(impl, layer, query, key, value, cache, metadata, *args, **kwargs):
        if metadata is not None:
            sizes.append((metadata.num_actual_tokens, int(metadata.query_start_loc.numpy()[-1])))
        return attend(impl, layer, query, key, value, cache, metadata, *args, **kwargs)

    def capture_and_note(runner):
        FlashAttentionImpl.forward = note
        try:
            return capture(runner)
        finally:
            FlashAttentionImpl.forward = attend

    GPUModelRunner.capture_model = capture_and_note
    engine.start(arguments)
    return sizes


@slow
@needs("0.21.0", "0.26.0")
def test_each_graph_is_captured_with_its_own_inputs(workshop):
    options = attention_cases.on("hopper", **release.RUNNERS["v2"]) | engine.with_graphs()
    env = ON | IN_PROCESS | options.pop("env")
    arguments = engine.arguments(attention_cases.dense_pair(workshop), **options)
    outcome = in_child(sizes_during_captures, arguments, env=env)
    assert outcome.value, outcome.log
    assert len(set(outcome.value)) > 2 and all(told == held for told, held in outcome.value)


def warps_asked_for(arguments, prompt, name):
    from triton.runtime.interpreter import InterpretedFunction
    from vllm import SamplingParams

    run, asked = InterpretedFunction.run, set()

    def record(kernel, *args, **kwargs):
        if kernel.fn.__name__ == name:
            asked.add(kwargs.get("num_warps"))
        return run(kernel, *args, **kwargs)

    InterpretedFunction.run = record
    params = SamplingParams(temperature=0, max_tokens=6, allowed_token_ids=[7], detokenize=False)
    engine.start(arguments).generate({"prompt_token_ids": prompt}, params)
    return asked


@slow
@needs("0.21.0")
@pytest.mark.parametrize(
    ("name", "mended_in"), [("_insert_resampled_kernel", "0.34.0"), ("_bias_kernel", "0.25.0")]
)
def test_one_warp_runs_a_kernel(workshop, name, mended_in):
    pair, env = attentive(workshop, "qwen2"), ON | IN_PROCESS | release.RUNNERS["v2"]
    work = engine.arguments(pair), pair.prompts[0], name
    outcome = in_child(warps_asked_for, *work, env=env)
    assert outcome.value, outcome.log
    assert outcome.value == {1} or not release.before(mended_in)


def draws_at_their_worst(arguments, prompt):
    """Every uniform draw is 0. Also, the rejected tokens' probabilities as the kernel gets them."""
    from vllm import SamplingParams
    from vllm.v1.sample import rejection_sampler

    kernel, rejected = rejection_sampler.sample_recovered_tokens_kernel, []

    class Recorded:
        def __getitem__(self, grid):
            def run(*args, **kwargs):
                rejected.extend(args[4].gather(1, args[2].long()[:, None]).flatten().tolist())
                return kernel[grid](*args, **kwargs)

            return run

    llm = engine.start(arguments)
    rejection_sampler.sample_recovered_tokens_kernel, torch.rand = Recorded(), torch.zeros
    params = SamplingParams(top_k=2, temperature=0.01, max_tokens=24, detokenize=False)
    return llm.generate({"prompt_token_ids": prompt}, params)[0].outputs[0].token_ids, rejected


@slow
@needs("0", "0.10.2")
def test_the_first_samplers_draws(workshop):
    pair = attentive(workshop, "qwen2")
    work = engine.arguments(pair), pair.prompts[0]
    outcome = in_child(draws_at_their_worst, *work, env=ON | IN_PROCESS)
    assert outcome.value, outcome.log
    tokens, rejected = outcome.value
    assert list(tokens) == pair.completions[0] and set(rejected) == {0}
