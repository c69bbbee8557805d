"""The patches add no wait for the device to a step, but for the one that the docs name."""

import pytest

from eagle_patch_reference import engine
from eagle_patch_reference.engine import arguments
from eagle_patch_reference.process import in_child
from support import draft_oracle, host_reads, release
from support.attention_cases import DENSE, dense_pair, on
from support.block_cases import block_pair
from support.marks import every_release, needs, slow

IN_PROCESS = {"VLLM_ENABLE_V1_MULTIPROCESSING": "0"}


def reads(pair, patched, options):
    options = dict(options)
    env = options.pop("env") | IN_PROCESS | {"EAGLE_PATCH": str(int(patched))}
    work = arguments(pair, **options), pair, not patched and release.before("0.14.0")
    outcome = in_child(host_reads.per_step, *work, env=env)
    assert outcome.error is None, outcome.log
    return outcome.value


@needs("0.11.0")
@pytest.mark.parametrize(
    ("gpu", "backend"),
    [("hopper", None), ("ampere", "FLASHINFER"), pytest.param("blackwell", None, marks=slow)],
)
@every_release
def test_reads_in_a_decode_step(workshop, gpu, backend):
    pair = dense_pair(workshop)
    stock, patched = (reads(pair, x, on(gpu, backend)) for x in (False, True))
    plans_on_host = backend == "FLASHINFER" and release.before("0.14.0")
    for theirs, ours in zip(stock, patched, strict=True):
        assert theirs or not release.before("0.14.0"), "a synchronous step reads its tokens"
        added = ours - theirs
        assert [place.rpartition(".")[2] for place in added.elements()] == [
            "on_host"
        ] * plans_on_host


@needs("0.11.1", "0.28.0")
def test_a_block_reads_nothing(workshop):
    pair = block_pair(workshop, "dflash2", target=DENSE, **DENSE)
    steps = reads(pair, True, on("hopper") | {"async_scheduling": True})
    assert steps and [x for step in steps for x in step if x.startswith("eagle_patch.")] == []


def reads_with_lookup(pair, options):
    draft_oracle.follow_the_script()
    draft_oracle.remember(pair)
    steps = host_reads.per_step(options, pair, False)
    return steps, draft_oracle.ours(engine._engines[-1])


@needs("0.11.1")
@every_release
def test_lookup_and_changing_lengths_read_nothing(workshop):
    pair = dense_pair(workshop)
    options = on("hopper", None) | {"async_scheduling": True}
    env = options.pop("env") | IN_PROCESS | {"EAGLE_PATCH": "1", "EAGLE_PATCH_LOOKUP": "1"}
    outcome = in_child(reads_with_lookup, pair, arguments(pair, **options), env=env)
    assert outcome.error is None, outcome.log
    steps, metrics = outcome.value
    assert metrics["accepted_tokens", "lookup"]
    assert [place for step in steps for place in step if place.startswith("eagle_patch.")] == []
