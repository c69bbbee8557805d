"""Launches as vLLM makes them by default: compiled, and with (emulated) CUDA graphs."""

from eagle_patch_reference.engine import launch, with_graphs
from support import release
from support.capabilities import assert_right

#: Dynamo and the piecewise split, without Inductor's minute of compiling C++.
DYNAMO = with_graphs()["compilation_config"]


def compiled(pair, cache, patched=True, env=(), **options):
    env = {"VLLM_CACHE_ROOT": str(cache), **dict(env)}
    return launch(pair, patched=patched, env=env, enforce_eager=False, **options)


def assert_compiled_right(outcome, pair):
    assert_right(outcome, pair)
    assert "Dynamo bytecode transform" in outcome.log
    assert outcome.replayed == release.REPLAYED - (set() if pair.counts[0] else {"draft"})
