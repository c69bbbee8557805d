"""Steps and cache layouts in which the scheduler or the proposer misplaces a draft."""

import random
from dataclasses import replace

import pytest
from engine.test_engine_features import FIRST_RUNNER, IN_PROCESS, ON, assert_the_same, tokens_of

from eagle_patch.launch.methods import LOOKUP_CONFIG
from eagle_patch_reference import engine, soak
from eagle_patch_reference.engine import launch
from eagle_patch_reference.pairs import Pair
from eagle_patch_reference.process import in_child
from support import attention_cases, release, request_inputs
from support.capabilities import assert_right
from support.checkpoints import with_target
from support.differential import Request, answers, difference, with_tokenizer
from support.draft_cases import qwen2_eagle
from support.draft_oracle import draft_every_match
from support.marks import needs, slow
from support.methods import NGRAM
from support.soak_launches import SHORT, answer_alone, assert_nothing_found, search
from support.target_cases import attentive, recurrent

pytestmark = slow
_SCORED = {"logprobs": 0}


def _assert_the_same_when_recurrent(workshop, make_batches, beside=(), **options):
    pair = with_target(recurrent(workshop), config={"dtype": "float16"})
    batches, options = make_batches(pair), options | {"dtype": "float16", "env": FIRST_RUNNER}
    got = answers(pair, batches, draft=True, **options | dict(beside))
    wanted = answers(pair, batches, draft=False, **options)
    faults = [difference(batches[x], got[x], wanted[x]) for x in batches]
    assert any(x.accepted for x in got.values()) and not any(faults), faults


@needs("0.11.0")
def test_prompts_that_fill_their_blocks_where_cache_groups_share_memory(workshop):
    """Each takes the row of one that was longer, whose blocks have gone to other groups since."""
    pair = attentive(workshop, "gemma3_text")
    text = pair.prompts[0] + pair.completions[0]
    rng = random.Random(0)
    batch = [
        Request(text[: rng.choice((16, 18))], {"logprobs": 3, "max_tokens": rng.randint(1, 8)})
        for _ in range(60)
    ]
    room = {"max_num_seqs": 4, "max_model_len": 32, "num_gpu_blocks_override": 39, "block_size": 16}
    # Some releases give a request with logprobs no drafts.
    assert_the_same(pair, {"": batch, "drafted": [Request(pair.prompts[0])]}, **room)


@needs("0.13.0")
def test_a_recurrent_targets_prompt_in_chunks(workshop):
    def batches(pair):
        text = pair.prompts[0] + pair.completions[0]
        return {"": [Request(text[:12], _SCORED | {"max_tokens": 8})]}

    _assert_the_same_when_recurrent(workshop, batches, max_num_batched_tokens=8, max_num_seqs=1)


@needs("0.25.0")
@pytest.mark.parametrize("runner", release.RUNNERS)
def test_a_recurrent_targets_prompt_of_one_token_beside_a_draft(workshop, runner):
    """Stock vLLM starts it from an earlier request's state, unless it is the engine's first."""
    pair = with_target(recurrent(workshop), config={"dtype": "float16"})
    running = Request(pair.prompts[1], {"max_tokens": 14}), Request([5, 6], {"max_tokens": 1})
    late = [Request([7], _SCORED | {"max_tokens": 3})]
    options = {"dtype": "float16", "max_num_seqs": 2, "env": release.RUNNERS[runner] | IN_PROCESS}
    got = answers(pair, {"": [*running, *late]}, draft=True, **options)[""]
    wanted = answers(pair, {"": late}, draft=False, **options)[""]
    assert got.accepted and not difference(late, replace(got, outputs=got.outputs[2:]), wanted)


@needs("0.25.0")
def test_chosen_logprobs_for_a_prompt_of_one_token(workshop):
    pair = attentive(workshop, "qwen2")
    running = [Request(pair.prompts[1]), Request(pair.prompts[0], {"max_tokens": 2})]
    late = Request([5], {"logprob_token_ids": [3, 4], "max_tokens": 2})
    batches = {"late": [*running, late], "drafted": running}
    assert_the_same(pair, batches, env=release.RUNNERS["v2"] | IN_PROCESS, max_num_seqs=2)


@needs("0.17.0")
def test_a_recurrent_target_with_a_shared_prefix(workshop):
    """The first prompt leaves a state at the end of the last block that they share, at 96."""

    def batches(pair):
        text = (pair.prompts[2] + pair.completions[2]) * 4
        settings = _SCORED | {"max_tokens": 2}
        shared = {n: [Request([*text[:n], 9, 9, 9], settings)] for n in (147, 100)}
        return shared | {"drafted": [Request(pair.prompts[1])]}

    room = {"max_model_len": 160, "max_num_batched_tokens": 160}
    _assert_the_same_when_recurrent(workshop, batches, {"enable_prefix_caching": True}, **room)


@needs("0.19.0")
def test_a_recurrent_target_whose_rows_are_swapped(workshop):
    """A prompt arrives as the first row is left, and is then moved behind the long request."""
    pair = with_target(recurrent(workshop), config={"dtype": "float16"})

    def request(prompt, count, arrives=0):
        settings = {"temperature": 0, "detokenize": False, "max_tokens": count} | _SCORED
        return soak.Request(prompt, settings, arrives)

    first = request(pair.prompts[0], 2), request(pair.prompts[1], 14)
    traffics = [[*first, request([5, 6, 7, 8, 9], 1, step)] for step in (2, 3)]
    beside = {"enable_prefix_caching": True, "async_scheduling": True}
    _assert_as_alone(pair, traffics, beside, FIRST_RUNNER, dtype="float16")


@needs("0.14.0", "0.34.0")
def test_flash_attention_in_several_cache_groups_with_graphs(workshop):
    """The stand-in kernel refuses a schedule that was made for another number of requests."""
    pair = with_target(recurrent(workshop), config={"dtype": "float16"})
    options = attention_cases.on("hopper", **FIRST_RUNNER) | engine.with_graphs()
    pair = replace(pair, completions=[x[:6] for x in pair.completions])
    outcome = launch(pair, patched=True, dtype="float16", **options)
    assert outcome.value, outcome.log
    assert outcome.value.completions == pair.completions and "target" in outcome.replayed


@needs("0.13.0", "0.34.0")
def test_a_recurrent_targets_first_chunk_of_one_token(workshop):
    """It gets the blocks, and so the old state, of the request that has just left."""
    pair = with_target(recurrent(workshop), config={"dtype": "float16"})
    greedy = {"temperature": 0, "detokenize": False} | _SCORED
    running = soak.Request(pair.prompts[0], greedy | {"max_tokens": 12})
    leaving = soak.Request(pair.prompts[0], greedy | {"max_tokens": 1})
    late = soak.Request(pair.prompts[0], greedy | {"max_tokens": 2}, arrives=2)
    beside = {"max_num_batched_tokens": 5, "async_scheduling": False}
    env = FIRST_RUNNER | IN_PROCESS
    _assert_as_alone(pair, [[running, leaving, late]], beside, env, dtype="float16")


@needs("0.13.0", "0.34.0")
def test_a_recurrent_target_that_sits_a_step_out(workshop):
    """Its draft might reach the limit, so it waits for the result, out of the runner's batch."""
    pair = with_target(recurrent(workshop), config={"dtype": "float16"})
    greedy = {"temperature": 0, "detokenize": False} | _SCORED
    texts = [(pair.prompts[i] + pair.completions[i])[:21] for i in range(3)]
    traffic = [soak.Request(text, greedy | {"max_tokens": 26 - len(text)}) for text in texts]
    options = {"dtype": "float16", "max_model_len": 26}
    env = FIRST_RUNNER | IN_PROCESS
    _assert_as_alone(pair, [traffic], {"async_scheduling": True}, env, **options)


def _assert_as_alone(pair, traffics, beside, env, **options):
    plain = engine.arguments(pair, speculative_config=None, **options)
    alone = in_child(answer_alone, plain, traffics, env=env | {"EAGLE_PATCH": "0"})
    ours = engine.arguments(pair, **options | beside)
    outcome = in_child(search, ours, alone.value, False, env=env | ON)
    assert outcome.value, outcome.log
    assert not outcome.value.fault and outcome.value.accepted


@needs("0.14.0", "0.34.0")
def test_reaching_the_limit_after_a_penalty_arrives(workshop):
    """The head knows nothing of the first prompt, so its drafts are rejected."""
    pair, greedy = attentive(workshop, "qwen2"), {"temperature": 0, "detokenize": False}
    long = soak.Request(list(range(20)), greedy | {"max_tokens": 12})
    penalised = greedy | {"max_tokens": 24, "frequency_penalty": 0.01}
    traffics = [[long, soak.Request(pair.prompts[1], penalised, step)] for step in (4, 5)]
    beside = {"async_scheduling": True}
    _assert_as_alone(pair, traffics, beside, FIRST_RUNNER | IN_PROCESS, max_model_len=32)


def with_vllms_kernel_for_top_p():
    from vllm.v1.sample.ops import topk_topp_sampler, topk_topp_triton

    from eagle_patch_reference.platform import kernels

    def install(without_it=kernels.install):
        without_it()
        topk_topp_sampler.HAS_TRITON, topk_topp_triton.num_compute_units = True, lambda *_: 2

    kernels.install = install


@needs("0.17.0", "0.24.0")  # whose kernel Triton can interpret
def test_top_p_beside_a_banned_token(workshop):
    pair = attentive(workshop, "qwen2")
    settings = {"temperature": 0.7, "top_p": 0.5, "logit_bias": {3: -100, 4: -100}}
    batches = {"": [Request(pair.prompts[1], settings | {"seed": seed}) for seed in (1, 2)]}
    options = {"env": release.RUNNERS["v2"], "prepare": with_vllms_kernel_for_top_p}
    got, wanted = (answers(pair, batches, draft=x, **options)[""] for x in (True, False))
    assert got.drafts and not difference(batches[""], got, wanted)


@needs("0.17.0", "0.34.0")
@pytest.mark.parametrize("family", ["granitemoehybrid", "mamba2"])
def test_mamba_2_layers_in_a_step_without_drafts(workshop, family):
    """With few tokens allowed, n-gram finds a draft in some steps and none in others."""
    folder = workshop.target(family).folder
    pair = Pair(folder, folder, "ngram", 3, [], [], (0, []))
    settings = _SCORED | {"max_tokens": 20}
    batches = {
        first: [Request([first, 9], settings | {"allowed_token_ids": [*range(first, first + 12)]})]
        for first in range(10, 70, 10)
    }
    # Transformers may rename them.
    as_saved = {"layer_types": ["mamba", "attention"]} if family != "mamba2" else {}
    got = answers(pair, batches, draft=True, speculative_config=NGRAM, hf_overrides=as_saved)
    wanted = answers(pair, batches, draft=False, hf_overrides=as_saved)
    assert not any(difference(batches[x], got[x], wanted[x]) for x in batches)
    is_off = release.before("0.19.0") or family == "mamba2"
    assert any(x.accepted for x in got.values()) != is_off


def speculative_config_for(arguments):
    from vllm import EngineArgs

    return [EngineArgs(**arguments).create_engine_config().speculative_config is not None]


@needs("0.28.0")
def test_only_mamba_2_layers_on_the_runner_that_counts_their_tokens(workshop):
    folder = workshop.target("mamba2").folder
    pair, env = Pair(folder, folder, "ngram", 3, [], [], (0, [])), release.RUNNERS["v2"]
    batches = {
        "": [Request([10, 9], _SCORED | {"max_tokens": 30, "allowed_token_ids": [10, 11, 12]})]
    }
    lookup = {"env": env | {"EAGLE_PATCH_LOOKUP": "1"}, "speculative_config": LOOKUP_CONFIG}
    got = answers(pair, batches, draft=True, prepare=draft_every_match, **lookup)[""]
    assert got.accepted and not difference(
        batches[""], got, answers(pair, batches, draft=False, env=env)[""]
    )


@needs("0.10.2", "0.11.1")
def test_gated_delta_layers_on_the_first_releases_that_have_them(workshop):
    """The reference platform cannot run these layers there, so this stops at the config."""
    pair = with_target(recurrent(workshop), config={"dtype": "float16"})
    arguments = engine.arguments(pair, dtype="float16", speculative_config=NGRAM)
    outcome = in_child(speculative_config_for, arguments, env=ON)
    assert outcome.value == [False] and "Speculation is switched off" in outcome.log, outcome.log


@needs("0.12.0")
def test_a_shared_prefix_with_a_window_and_a_narrow_head(workshop):
    target = workshop.target("gemma3_text")
    pair = workshop.attentive(target, target.eagle3_head(num_key_value_heads=1))
    text = (pair.prompts[2] + pair.completions[2]) * 5
    batches = {i: [Request(text[:200], _SCORED), Request(pair.prompts[1])] for i in range(2)}
    room = {"max_model_len": 224, "max_num_batched_tokens": 224}
    assert_the_same(pair, batches, enable_prefix_caching=True, **room)


@needs("0.11.1")
def test_a_step_just_wider_than_the_largest_graph(workshop):
    """With two draft tokens, the sizes are rounded to multiples of three."""
    pair = replace(attentive(workshop, "qwen2"), steps=2)
    graphs = engine.with_graphs(cudagraph_capture_sizes=[4, 8, 16])
    text = pair.prompts[2] + pair.completions[2]
    got = answers(pair, {"": [Request(text[:16])]}, draft=True, env=FIRST_RUNNER, **graphs)[""]
    wanted = answers(pair, {"": [Request(text[:16])]}, draft=False, env=FIRST_RUNNER)[""]
    assert got.drafts and tokens_of(got) == tokens_of(wanted)


@needs("0.12.0")
def test_graphs_wider_than_the_most_requests(workshop):
    pair = qwen2_eagle(workshop, steps=3)
    outcome = launch(pair, patched=True, env=release.RUNNERS["v2"], **engine.with_graphs())
    assert_right(outcome, pair)
    assert "draft" in outcome.replayed


@needs("0.17.0")
def test_a_step_that_is_padded_for_a_graph(workshop):
    """A narrower step follows a wider one, as lookup's drafts differ in length."""
    assert assert_nothing_found(workshop, SHORT["switch-v2-async"], seed=0, rounds=4)


@needs("0.11.1")
def test_blocks_that_the_kernel_splits(workshop):
    pair = attention_cases.dense_pair(workshop)
    options = attention_cases.on("hopper", "FLASHINFER", **FIRST_RUNNER)
    assert_right(launch(pair, patched=True, block_size=128, **options), pair)


def test_logprobs_up_to_a_stop_token_in_a_draft(workshop):
    pair = attentive(workshop, "qwen2")
    stops = [{"stop_token_ids": [token]} | _SCORED for token in pair.completions[1][1:7]]
    batches = {"stopped": [Request(pair.prompts[1], x) for x in stops]}
    assert_the_same(pair, batches | {"drafted": [Request(pair.prompts[1])]}, async_scheduling=False)


def steps_until_done(arguments, prompt):
    from vllm import SamplingParams

    core = engine.start(arguments).llm_engine
    core.add_request("only", prompt, SamplingParams(max_tokens=2))
    return next((step for step in range(99) if any(x.finished for x in core.step())), None)


@needs("0.12.0")
def test_two_pictures_that_do_not_fit_in_the_cache_together(workshop):
    pair, batches, options = request_inputs.pictures(workshop, "v1")
    options = with_tokenizer(workshop) | options | {"max_num_batched_tokens": 6, "max_num_seqs": 1}
    work = engine.arguments(pair, **options), batches["picture-3"][0].prompt
    outcome = in_child(steps_until_done, *work, env=ON | FIRST_RUNNER)
    assert outcome.value, outcome.log
