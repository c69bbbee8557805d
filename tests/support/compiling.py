"""Launches under vLLM's torch.compile."""

from eagle_patch_reference.engine import launch
from support import release
from support.capabilities import assert_right

#: Dynamo and the piecewise split, without Inductor's minute of compiling C++.
DYNAMO = {"use_inductor": False} if release.before("0.11.1") else {"backend": "eager"}


def compiled(pair, cache, patched=True, env=(), **options):
    env = {"VLLM_CACHE_ROOT": str(cache), **dict(env)}
    return launch(pair, patched=patched, env=env, enforce_eager=False, **options)


def assert_compiled_right(outcome, pair):
    assert_right(outcome, pair)
    assert "Dynamo bytecode transform" in outcome.log
