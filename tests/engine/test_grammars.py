"""Structured output, with a target that recites given texts."""

from concurrent.futures import ThreadPoolExecutor
from string import printable

import pytest
from engine.test_engine_features import FIRST_RUNNER, IN_PROCESS

from support import release
from support.checkpoints import read, with_draft
from support.differential import Request, answers
from support.marks import needs, slow
from support.recital import END, THOUGHT, reciting

_KEY = "guided_decoding" if release.before("0.11.0") else "structured_outputs"


def _request(pattern, prompt="a", **settings):
    return Request({"prompt": prompt}, {_KEY: {"regex": pattern}, "ignore_eos": False} | settings)


def _on(backend):
    if release.before("0.11.0"):
        return {"guided_decoding_backend": backend}
    return {"structured_outputs_config": {"backend": backend}}


def _texts(pair, batch, *, draft=True, env=FIRST_RUNNER, **options):
    got = answers(pair, {"": batch}, draft=draft, env=env, skip_tokenizer_init=False, **options)[""]
    assert got.error is None
    return [x["completions"][0]["text"] for x in got.outputs], got.accepted


@slow
@pytest.mark.parametrize("backend", ["xgrammar", "guidance", "outlines"])
def test_a_rejected_draft_that_would_have_finished_the_grammar(workshop, backend):
    """The head takes b for y."""
    pair = reciting(workshop, [*"ab78", END], [*"73", END], [*"yc", END])
    mixing, (b, y) = read(pair.draft)[1]["fc.weight"], (1 + printable.index(x) for x in "by")
    mixing[:, b] = mixing[:, y]
    pair = with_draft(pair, tensors={"fc.weight": mixing})
    for is_async in (False,) if release.before("0.14.0") else (False, True):
        options = _on(backend) | {"async_scheduling": is_async}
        assert _texts(pair, [_request("b(c|7[0-7])")], **options)[0] == ["b73"]


@slow
@pytest.mark.parametrize("backend", ["xgrammar", "guidance"])
def test_tokens_after_the_end_token(workshop, backend):
    pair = reciting(workshop, [*"abc", END, *"xyz"])
    batch = [_request("bc", ignore_eos=True, max_tokens=6)]
    assert (
        _texts(pair, batch, **_on(backend))[0]
        == _texts(pair, batch, draft=False, **_on(backend))[0]
    )


@slow
@needs("0.11.0")
def test_guidance_with_a_bad_draft_after_the_reasoning(workshop):
    pair = reciting(workshop, [*THOUGHT, *"xyz", END], ["</think>", *"42", END])
    batch = [_request("[0-9]+", "".join(THOUGHT[:count]), max_tokens=20) for count in range(1, 5)]
    texts, _ = _texts(pair, batch, reasoning_parser="deepseek_r1", **_on("guidance"))
    assert [text.partition("</think>")[2] for text in texts] == ["42"] * 4


def compile_grammars_at_once():
    """So that all requests start in the first step."""
    import vllm.v1.structured_output

    class Waiting(ThreadPoolExecutor):
        def submit(self, *work):
            (future := super().submit(*work)).result()
            return future

    vllm.v1.structured_output.ThreadPoolExecutor = Waiting


@slow
@needs("0.16.0")
@pytest.mark.parametrize("runner", release.RUNNERS)
def test_a_request_that_sits_a_step_out(workshop, runner):
    """The two before it take the whole budget with their drafts."""
    pair = reciting(workshop, [*"abcdefghijklmnop", END], [*"c7", END])
    batch = [_request("[a-z]+"), _request("[a-z]+"), _request("bc[0-9]")]
    options = {"max_num_batched_tokens": 8, "max_num_seqs": 3, "async_scheduling": True}
    env = release.RUNNERS[runner] | IN_PROCESS
    texts, accepted = _texts(pair, batch, env=env, prepare=compile_grammars_at_once, **options)
    assert accepted and texts[2] == "bc7"
