"""A short form of ``test_requests.py``, through the server's front end."""

import asyncio
import json
import random
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from benchmarks.load_requests import OPTIONS, Request, send
from eagle_patch_reference import engine
from eagle_patch_reference.process import in_child
from eagle_patch_reference.server import serve
from support import release
from support.differential import with_tokenizer
from support.marks import slow
from support.target_cases import attentive


def requests(pair):
    """Each option, streamed and not."""
    rng = random.Random(0)
    plain = {"temperature": 0, "max_tokens": 12, "ignore_eos": True}
    options = [{}, {"min_p": 0.5}, *(make(rng) for make in OPTIONS)]
    return [
        Request(plain | {"prompt": rng.choice(pair.prompts), "stream": stream} | x, aborted=False)
        for x in options
        for stream in (False, True)
    ]


@slow
def test_the_same_answers(workshop, tmp_path):
    pair, errors = attentive(workshop, "qwen2"), []
    command = [str(pair.target), "--enforce-eager", "--dtype=float32", "--max-model-len=128"]
    command += ["--tokenizer", with_tokenizer(workshop)["tokenizer"]]
    draft = ["--speculative-config", json.dumps(engine.arguments(pair)["speculative_config"])]
    work = requests(pair)

    with serve(command, {"EAGLE_PATCH": "0"}, tmp_path / "stock.log") as server:
        wanted = [send(server, errors, request) for request in work]
    with (
        serve(command + draft, {"EAGLE_PATCH": "1"}, tmp_path / "patched.log") as server,
        ThreadPoolExecutor(8) as pool,
    ):
        got = list(pool.map(partial(send, server, errors), work))
        drafts, accepted = server.counts()

    assert errors == []
    rows = zip(work, got, wanted, strict=True)
    assert [
        (x.body, ours, theirs) for x, ours, theirs in rows if not ours.agrees_with(theirs)
    ] == []
    assert 0 < accepted < drafts * pair.steps


def tokens_up_to(stops, prompt, arguments):
    from vllm import AsyncEngineArgs, SamplingParams
    from vllm.v1.engine.async_llm import AsyncLLM

    logprobs = None if release.before("0.11.1") else 0  # which would run without drafts

    async def ask():
        llm, found = AsyncLLM.from_engine_args(AsyncEngineArgs(**arguments)), []
        for stop in stops:
            settings = SamplingParams(
                temperature=0, stop=[stop], ignore_eos=True, logprobs=logprobs
            )
            outputs = [x async for x in llm.generate({"prompt_token_ids": prompt}, settings, stop)]
            found.append(list(outputs[-1].outputs[0].token_ids))
        return found

    return asyncio.run(ask())


def test_nothing_follows_a_stop_string(workshop):
    pair, ends = attentive(workshop, "qwen2"), range(2, 10)
    prompt, plain = pair.prompts[2], pair.completions[2]
    stops = [" ".join(map(str, plain[:end])) for end in ends]
    arguments = engine.arguments(pair, **with_tokenizer(workshop))
    outcome = in_child(tokens_up_to, stops, prompt, arguments, env={"EAGLE_PATCH": "1"})
    assert outcome.value == [plain[:end] for end in ends], outcome.log
