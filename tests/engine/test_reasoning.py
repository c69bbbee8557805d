"""Four prompts put the end of a thought, and each mark of a tool call, at each place of a step."""

import json

import pytest

from eagle_patch_reference import engine
from eagle_patch_reference.process import in_child
from eagle_patch_reference.server import serve
from support import release
from support.differential import Request, answers
from support.marks import needs, slow
from support.recital import END, THOUGHT, reciting
from support.request_launches import schedulings

PROMPTS = ["".join(THOUGHT[:count]) for count in range(1, 5)]
RUNNER = next(iter(release.RUNNERS))


@needs("0.11.0")
@pytest.mark.parametrize("obeys", [False, pytest.param(True, marks=slow)])
@pytest.mark.parametrize("scheduling", dict(schedulings(RUNNER)))
def test_a_schema_holds_from_the_end_of_the_thought(workshop, scheduling, obeys):
    """Unless it ``obeys``, the target would rather chat. If it does, its drafts are accepted."""
    answer = ['{"', "n", '":', " 4", "}", END]
    chat = answer if obeys else ["Sure", "!", " Here", " it", " is", END]
    pair = reciting(workshop, THOUGHT + chat, ["</think>", *answer])
    schema = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}
    settings = {"structured_outputs": {"json": schema}, "max_tokens": 40, "ignore_eos": False}
    batch = [Request({"prompt": prompt}, settings) for prompt in PROMPTS]
    options = {"skip_tokenizer_init": False, "reasoning_parser": "deepseek_r1"}
    options |= dict(schedulings(RUNNER))[scheduling] | {"env": release.RUNNERS[RUNNER]}
    got = answers(pair, {"": batch}, draft=True, **options)[""]
    assert got.error is None
    texts = [x["completions"][0]["text"].partition("</think>")[2] for x in got.outputs]
    assert texts == ['{"n": 4}'] * len(PROMPTS)


CALL = ["<tool_call>", "\n", '{"', "name", '":', ' "get', "_time", '",', ' "arguments', '": {"']
CALL += ["city", '": "', "Os", "lo", '"}}\n', "</tool_call>", END]


def stream_deltas(arguments):
    import asyncio

    from vllm import AsyncEngineArgs, SamplingParams
    from vllm.sampling_params import RequestOutputKind
    from vllm.v1.engine.async_llm import AsyncLLM

    async def stream(llm, name, prompt):
        params = SamplingParams(
            temperature=0, max_tokens=40, logprobs=0, output_kind=RequestOutputKind.DELTA
        )
        return [
            (x.text, [*x.token_ids] == [next(iter(step)) for step in x.logprobs])
            async for output in llm.generate(prompt, params, name)
            for x in output.outputs
        ]

    async def stream_all():
        llm = AsyncLLM.from_engine_args(AsyncEngineArgs(**arguments))
        return await asyncio.gather(*(stream(llm, f"{x}-1", PROMPTS[0]) for x in ("chat", "cmpl")))

    return asyncio.new_event_loop().run_until_complete(stream_all())


@needs("0.11.1")
def test_a_parsed_stream_has_one_token_in_each_delta(workshop):
    arguments = engine.arguments(reciting(workshop, THOUGHT + CALL), skip_tokenizer_init=False)
    outcome = in_child(stream_deltas, arguments, env={"EAGLE_PATCH": "1"})
    assert outcome.value, outcome.log
    parsed, unparsed = outcome.value
    assert parsed == [(text, True) for text in (*THOUGHT[1:], *CALL[:-1], "")]
    assert len(unparsed) < len(parsed) / 2  # which shows that drafts were accepted


def _joined(server, prompt):
    tool = {"name": "get_time", "parameters": {"type": "object"}}
    body = {"model": "m", "messages": [{"role": "user", "content": prompt}], "stream": True}
    body |= {"tools": [{"type": "function", "function": tool}], "temperature": 0, "max_tokens": 60}
    found = dict.fromkeys(("reasoning", "content", "name", "arguments"), "")
    with server.open("/v1/chat/completions", body) as response:
        events = [json.loads(line[5:]) for line in response if line.startswith(b"data: {")]
    for delta in (choice["delta"] for event in events for choice in event["choices"]):
        delta["reasoning"] = delta.get("reasoning") or delta.get("reasoning_content")
        for part in (delta, *(call["function"] for call in delta.get("tool_calls") or ())):
            found = {key: text + (part.get(key) or "") for key, text in found.items()}
    return found | {"arguments": json.loads(found["arguments"])}


@slow
def test_a_streamed_tool_call(workshop, tmp_path):
    pair = reciting(workshop, THOUGHT + CALL)
    flags = "--served-model-name m --dtype float32 --enforce-eager --max-model-len 128"
    flags += " --max-num-seqs 4 --enable-auto-tool-choice --tool-call-parser hermes"
    flags += " --reasoning-parser deepseek_r1 --speculative-config"
    words = [str(pair.target), *flags.split()]
    words.append(json.dumps(engine.arguments(pair)["speculative_config"]))
    with serve(words, {"EAGLE_PATCH": "1"}, tmp_path / "log") as server:
        got = [_joined(server, prompt) for prompt in PROMPTS]
        assert all(server.counts())
    call = {"content": "", "name": "get_time", "arguments": {"city": "Oslo"}}
    assert got == [call | {"reasoning": "".join(THOUGHT[i:-1])} for i in range(1, 5)]
