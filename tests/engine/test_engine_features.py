"""Speculation beside the engine's other features: connectors, ranks, sleep, and odd caches."""

import asyncio
from dataclasses import replace
from unittest import mock

import pytest
import torch

from eagle_patch.launch.drafting import LENGTH, LOOKUP
from eagle_patch_reference import engine
from eagle_patch_reference.engine import launch
from eagle_patch_reference.process import in_child
from support import attention_cases, release
from support.capabilities import assert_right
from support.checkpoints import DROP, read, with_draft, with_target
from support.differential import Request, answers, difference
from support.marks import needs, slow
from support.target_cases import attentive, recurrent, windowed

ON = {"EAGLE_PATCH": "1"}
#: All requests then arrive before the first step, so that every run has the same steps.
IN_PROCESS = {"VLLM_ENABLE_V1_MULTIPROCESSING": "0"}
FIRST_RUNNER = next(iter(release.RUNNERS.values())) | IN_PROCESS


def assert_the_same(pair, batches, env=FIRST_RUNNER, beside=None, **options):
    """``beside`` has the options of the launch that speculates."""
    wanted = answers(pair, batches, draft=False, env=env, **options)
    got = answers(pair, batches, draft=True, env=env, **options | (beside or {}))
    assert not any(x.error for x in wanted.values())
    assert [
        x for name in batches if (x := difference(batches[name], got[name], wanted[name]))
    ] == []
    assert any(x.accepted for x in got.values())


def tokens_of(got):
    assert got.error is None
    return [x["completions"][0]["tokens"] for x in got.outputs]


@slow
@needs("0.11.1")
def test_a_prompts_logprobs_with_graphs(workshop):
    pair = attentive(workshop, "qwen2")
    batches = {i: [Request(pair.prompts[i], {"prompt_logprobs": 0})] for i in (1, 2)}
    assert_the_same(pair, batches, beside=engine.with_graphs())


@slow
@needs("0.12.0")
def test_a_prompts_logprobs_when_its_last_chunk_is_one_token(workshop):
    target = workshop.target("qwen2")
    pair = workshop.attentive(target, target.eagle1_head())
    batches = {"two chunks and a token": [Request(pair.prompts[3], {"prompt_logprobs": 1})]}
    env = release.RUNNERS["v2"] | IN_PROCESS
    options = {"async_scheduling": True, "beside": {"max_num_batched_tokens": 20}}
    assert_the_same(pair, batches, env, **options)


def test_allowed_tokens_of_requests_that_share_their_settings(workshop):
    pair, allowed = attentive(workshop, "qwen2"), [range(40 * i, 40 * i + 20) for i in range(8)]
    sampled = {"n": 5, "temperature": 1.0}
    batch = [
        Request(
            pair.prompts[i % 4], sampled | {"max_tokens": 3 + 5 * i % 11, "allowed_token_ids": [*x]}
        )
        for i, x in enumerate(allowed)
    ]
    got = answers(pair, {"": batch}, draft=True, env=FIRST_RUNNER, max_num_seqs=4)[""]
    for own, output in zip(allowed, got.outputs, strict=True):
        assert {token for x in output["completions"] for token in x["tokens"]} <= {*own}


@needs("0.11.0")
def test_prompts_that_are_embeddings(workshop):
    pair = attentive(workshop, "qwen2")
    table, length = read(pair.target)[1]["model.embed_tokens.weight"], {"max_tokens": 24}
    batches = {
        "tokens": [Request(x, length) for x in pair.prompts],
        "embeddings": [Request({"prompt_embeds": table[x]}, length) for x in pair.prompts],
    }
    room = {"enable_prompt_embeds": True, "max_num_batched_tokens": 32}
    got = answers(pair, batches, draft=True, env=FIRST_RUNNER, **room)
    assert tokens_of(got["tokens"]) == tokens_of(got["embeddings"]) == pair.completions
    assert got["tokens"].accepted > sum(pair.counts[1]) / 2


def test_a_token_that_the_head_lacks(workshop):
    pair = attentive(workshop, "qwen2")
    tensors = read(pair.target)[1]
    embedding, output = tensors["model.embed_tokens.weight"], tensors["lm_head.weight"]
    added = {
        "model.embed_tokens.weight": torch.cat([embedding, -embedding[:1]]),
        "lm_head.weight": torch.cat([output, 0 * output[:1]]),
    }
    pair = with_target(pair, config={"vocab_size": 513}, tensors=added)
    pair = with_draft(pair, tensors={"embed_tokens.weight": embedding})
    assert_the_same(pair, {"": [Request([*pair.prompts[1], 512, 7]), Request(pair.prompts[2])]})


def test_a_token_that_only_the_head_has(workshop):
    """The head would choose it in place of one that the target generates."""
    pair = attentive(workshop, "qwen2")
    offsets = read(pair.draft)[1]["d2t"]
    offsets[torch.arange(len(offsets)) + offsets == pair.completions[0][2]] += (
        512 - pair.completions[0][2]
    )
    pair = with_draft(pair, config={"vocab_size": 513}, tensors={"d2t": offsets, "t2d": DROP})
    outcome = launch(pair, patched=True)
    assert outcome.value and outcome.value.completions == pair.completions, outcome.log


@needs("0.10.1", "0.24.0")
def test_a_connector_keeps_the_heads_keys(workshop):
    pair = attentive(workshop, "qwen2")
    transfer = {"kv_connector": "Keeper", "kv_connector_module_path": "support.connector"}
    options = {"kv_transfer_config": transfer | {"kv_role": "kv_both"}, "rounds": 2}
    outcome = launch(pair, patched=True, env=FIRST_RUNNER, enable_prefix_caching=False, **options)
    assert_right(outcome, pair)
    assert outcome.value.cached_tokens


def reload_and_generate(arguments, pair, sleeps):
    """As RL frameworks do."""
    llm = engine.start(arguments)
    if sleeps:
        llm.collective_rpc(sleep_without_an_allocator)
    llm.collective_rpc("update_config", args=({"load_config": {"load_format": "auto"}},))
    llm.collective_rpc("reload_weights")
    return engine.complete(llm, pair.prompts, len(pair.completions[0]))


def sleep_without_an_allocator(worker):
    """It stands in for vLLM's CUDA allocator, by overwriting what that would drop."""

    def drop(**kwargs):
        for model in (worker.model_runner.model, worker.model_runner.drafter.model):
            for tensor in (*model.parameters(), *model.buffers()):
                tensor.data.zero_()

    cumem = mock.Mock(**{"CuMemAllocator.get_instance.return_value.sleep": drop})
    with (
        mock.patch.dict("sys.modules", {"vllm.device_allocator.cumem": cumem}),
        mock.patch("torch.cuda.mem_get_info", lambda: (0, 0)),
    ):
        worker.sleep(level=2)
        worker.wake_up(tags=["weights"])
        worker.wake_up(tags=["kv_cache"])


@pytest.mark.parametrize(
    "sleeps",
    [
        pytest.param(False, id="after-random-weights", marks=needs("0.10.1")),
        pytest.param(True, id="after-a-level-2-sleep", marks=needs("0.10.1", "0.23.0")),
    ],
)
def test_the_head_has_its_weights(workshop, sleeps):
    pair = attentive(workshop, "llama")
    arguments = engine.arguments(pair, load_format="auto" if sleeps else "dummy")
    assert_right(
        in_child(reload_and_generate, arguments, pair, sleeps, env=ON | FIRST_RUNNER), pair
    )


def generate_on_the_first_rank(arguments, prompt, count):
    from vllm import AsyncEngineArgs, SamplingParams
    from vllm.v1.engine.async_llm import AsyncLLM

    async def generate():
        ranks = {"data_parallel_size": 2, "data_parallel_address": "127.0.0.1"}
        llm = AsyncLLM.from_engine_args(AsyncEngineArgs(**arguments, **ranks))
        params = SamplingParams(temperature=0, max_tokens=count, detokenize=False)
        request = {"prompt_token_ids": prompt}, params, "only"
        *_, last = [x async for x in llm.generate(*request, data_parallel_rank=0)]
        return list(last.outputs[0].token_ids)

    return asyncio.new_event_loop().run_until_complete(generate())


@slow
@needs("0.10.1", "0.14.0")
def test_a_data_parallel_rank_without_requests(workshop):
    pair = attentive(workshop, "qwen2")
    work = engine.arguments(pair), pair.prompts[1], 100
    outcome = in_child(generate_on_the_first_rank, *work, env=ON, timeout=120)
    assert outcome.value and outcome.value[:24] == pair.completions[1], outcome.log


@slow
@needs("0.11.1")
def test_a_window_in_a_full_cache(workshop):
    """Short requests keep taking the blocks that the long one frees."""
    pair = windowed(workshop, 16)
    passing = [Request([i + 1] * 32, {"max_tokens": 1}) for i in range(40)]
    batch = [Request(pair.prompts[2][::-1], {"max_tokens": 60}), *passing]
    room = {"num_gpu_blocks_override": 8, "max_model_len": 96, "max_num_batched_tokens": 48}
    wanted, got = (
        answers(
            pair, {"": batch}, draft=x, env=FIRST_RUNNER, async_scheduling=x, max_num_seqs=4, **room
        )[""]
        for x in (False, True)
    )
    assert got.drafts and tokens_of(got) == tokens_of(wanted)


@slow
@needs("0.20.0")
@pytest.mark.parametrize("lookup", ["0", "1"])
def test_a_latent_backend_that_takes_drafts_for_a_prefill(workshop, lookup):
    pair = replace(attention_cases.latent_pair(workshop), steps=4)
    repeating = Request([7] * 8, {"allowed_token_ids": [7], "max_tokens": 40})
    env = attention_cases.on("ampere", **IN_PROCESS, **{LOOKUP: lookup, LENGTH: "2"})
    got = answers(pair, {"": [Request(pair.prompts[1]), repeating]}, draft=True, **env)[""]
    assert got.accepted and tokens_of(got) == [pair.completions[1][:12], [7] * 40]


@slow
@needs("0.13.0")
@pytest.mark.parametrize("batch", ["at-the-limit", "behind-a-short-prompt"])
def test_a_recurrent_target(workshop, batch):
    pair = with_target(recurrent(workshop), config={"dtype": "float16"})
    scored, text = {"logprobs": 0, "max_tokens": None}, pair.prompts[2] + pair.completions[2]
    batches = {
        "at-the-limit": [Request(text[: 19 + i], scored) for i in range(4)],
        # The short prompts arrive one by one, and take the rows before the long request's.
        "behind-a-short-prompt": [
            Request([5, 6], {"max_tokens": 1}),
            Request(pair.prompts[1], scored | {"max_tokens": 14}),
            *(Request([5, 6 + i], {"max_tokens": 1}) for i in range(4)),
        ],
    }
    options = {"dtype": "float16", "max_model_len": 27, "env": FIRST_RUNNER}
    if batch == "behind-a-short-prompt" and not release.before("0.23.0"):
        options["env"] = release.RUNNERS["v2"] | IN_PROCESS  # where a prompt can precede a draft
    options["max_num_seqs"] = 4 if batch == "at-the-limit" else 2
    got, wanted = (
        answers(pair, {"": batches[batch]}, draft=x, **options)[""] for x in (True, False)
    )
    assert got.accepted and difference(batches[batch], got, wanted, nats=2e-3) is None


@slow
@needs("0.20.0")
def test_a_latent_backend_with_graphs(workshop):
    pair = attention_cases.latent_pair(workshop)
    options = attention_cases.on("ampere") | engine.with_graphs()
    assert_right(launch(pair, patched=True, **options), pair)


@slow
@needs("0.20.0")
def test_a_latent_backend_on_v2_with_synchronous_scheduling(workshop):
    """Up to 0.22 that runner never takes rejected tokens off the host's lengths."""
    pair = attention_cases.latent_pair(workshop)
    options = attention_cases.on("ampere", **release.RUNNERS["v2"])
    assert_right(launch(pair, patched=True, async_scheduling=False, **options), pair)


@slow
@needs("0.20.0")
def test_a_latent_backend_with_a_short_prompt_before_a_draft(workshop):
    pair, env = attention_cases.latent_pair(workshop), release.RUNNERS["v2"] | IN_PROCESS
    batch = [Request(pair.prompts[2]), *[Request(pair.prompts[0], {"max_tokens": 1})] * 4]
    options = attention_cases.on("ampere", **env) | {"max_num_seqs": 2}
    got = answers(pair, {"": batch}, draft=True, **options)[""]
    assert got.accepted and tokens_of(got)[0] == pair.completions[2][:12]


@slow
@needs("0.13.0")
@pytest.mark.parametrize(
    "runner", [x for x in release.RUNNERS if x == "v1" or not release.before("0.23.0")]
)
def test_a_recurrent_targets_prompt_as_wide_as_a_draft(workshop, runner):
    pair = with_target(recurrent(workshop), config={"dtype": "float16"})
    text = pair.prompts[0] + pair.completions[0]
    options = {"dtype": "float16", "max_num_seqs": 1, "env": release.RUNNERS[runner]}
    graphs = engine.with_graphs(cudagraph_capture_sizes=[4])
    got = answers(pair, {"": [Request(text[:4])]}, draft=True, **options | graphs)[""]
    assert got.accepted and tokens_of(got) == [text[4:16]]


@slow
def test_a_prompt_of_one_token_beside_drafted_requests(workshop):
    """Some schedulers pad it with a draft."""
    pair = attentive(workshop, "qwen2")
    running = [Request(pair.prompts[1]), Request(pair.prompts[0], {"max_tokens": 2})]
    late = {
        "bias": {"logit_bias": {9: 100.0}},
        "seed": {"temperature": 2.0, "min_p": 0.1, "seed": 1},
    }
    batches = {name: [*running, Request([5], settings)] for name, settings in late.items()}
    assert_the_same(pair, batches, max_num_seqs=2)
