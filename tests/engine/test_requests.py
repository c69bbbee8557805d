"""A request gives the same result with a draft as without. With ``--record``, it is measured."""

import pytest

from eagle_patch_reference import engine
from eagle_patch_reference.engine import launch
from eagle_patch_reference.process import in_child
from support import release, request_inputs
from support.checkpoints import with_draft
from support.draft_cases import qwen2_eagle
from support.marks import every_release, needs, slow
from support.request_cases import CASES, WITHOUT_A_CASE
from support.request_launches import (
    LAUNCHES,
    assert_as_recorded,
    assert_the_same_when_tuned,
    record,
)


@every_release
def test_every_field_has_a_case(workshop):
    covered = set(WITHOUT_A_CASE).union(*(case.fields for case in CASES.values()))
    assert request_inputs.fields(workshop) - covered == set()


@slow
@pytest.mark.parametrize("name", LAUNCHES)
def test_the_same_answers(workshop, name, only=None):
    assert_as_recorded(workshop, name, only)


@slow
@pytest.mark.parametrize("name", LAUNCHES)
def test_with_lookup_and_changing_lengths(workshop, name):
    assert_the_same_when_tuned(workshop, name)


@pytest.mark.measures
@pytest.mark.parametrize("name", LAUNCHES)
def test_measure(workshop, name, request):
    record(workshop, name, request.config.getoption("--record"))


@needs("0.12.0", until="0.16.0")
def test_the_scheduling_that_would_end_the_engine_is_refused(workshop):
    options = {"env": release.RUNNERS["v2"], "async_scheduling": False}
    outcome = launch(qwen2_eagle(workshop), patched=True, **options)
    assert "can speculate only with asynchronous scheduling" in str(outcome.error)
    assert not outcome.began_loading


def count_prompt_logprobs(arguments, prompts):
    """And the pre-emptions."""
    from vllm import SamplingParams

    llm = engine.start(arguments)
    params = SamplingParams(temperature=0, max_tokens=24, prompt_logprobs=1, detokenize=False)
    outputs = llm.generate([{"prompt_token_ids": x} for x in prompts], params)
    return [len(x.prompt_logprobs) for x in outputs], engine.counters(llm)[0]


@every_release
@needs("0", until="0.12.0")
def test_a_prompts_logprobs_come_once_after_a_pre_emption(workshop):
    pair = qwen2_eagle(workshop)
    room = {"block_size": 16, "num_gpu_blocks_override": 6, "max_model_len": 64}
    prompts = [prompt[:10] for prompt in pair.prompts]
    work = engine.arguments(pair, **room), prompts
    outcome = in_child(count_prompt_logprobs, *work, env={"EAGLE_PATCH": "1"})
    assert outcome.error is None, outcome.log
    counts, pre_emptions = outcome.value
    assert pre_emptions and counts == list(map(len, prompts))


def longest_length_built_for(arguments, prompt):
    from vllm import SamplingParams

    from eagle_patch_reference.platform.attention import DenseBuilder

    llm, build, lengths = engine.start(arguments), DenseBuilder.build, []

    def watched(builder, common_prefix_len, common_attn_metadata, **more):
        on_the_host = (
            x for name, x in vars(common_attn_metadata).items() if "seq_lens_cpu" in name
        )
        lengths.extend(int(x.max()) for x in on_the_host if x is not None)
        return build(builder, common_prefix_len, common_attn_metadata, **more)

    DenseBuilder.build = watched
    params = SamplingParams(temperature=0, max_tokens=None, detokenize=False)
    llm.generate({"prompt_token_ids": prompt}, params)
    return max(lengths)


@needs("0.11.0", until="0.34.0")
def test_no_builder_is_told_of_a_length_beyond_the_limit(workshop):
    """One that plans on the host would read past the request's row of pages."""
    pair, limit = qwen2_eagle(workshop, steps=3), 32
    work = engine.arguments(pair, max_model_len=limit), pair.prompts[3][: limit - 2]
    env = {"EAGLE_PATCH": "1", "VLLM_ENABLE_V1_MULTIPROCESSING": "0", **release.RUNNERS["v1"]}
    outcome = in_child(longest_length_built_for, *work, env=env)
    assert outcome.value in (limit - 1, limit), outcome.log


def complete_after_a_short_request(arguments, prompts, count):
    llm = engine.start(arguments)
    engine.complete(llm, prompts[:1], 1)  # whose draft is left untested
    return engine.complete(llm, prompts, count).completions


@needs("0.11.1", until="0.34.0")
def test_requests_that_outgrow_a_head_whose_table_cannot_be_longer(workshop):
    scaling = {"rope_type": "dynamic", "factor": 1.0}
    config = {"max_position_embeddings": 32, "rope_scaling": scaling}
    pair = with_draft(qwen2_eagle(workshop, steps=3), config=config)
    work = engine.arguments(pair, async_scheduling=True), pair.prompts, len(pair.completions[0])
    env = {"EAGLE_PATCH": "1", "VLLM_ENABLE_V1_MULTIPROCESSING": "0", **release.RUNNERS["v1"]}
    outcome = in_child(complete_after_a_short_request, *work, env=env)
    assert outcome.value == pair.completions, outcome.log
