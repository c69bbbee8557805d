"""The backend API on the vendor's own drafter."""

import functools
import re
from dataclasses import replace

import pytest

from eagle_patch.backends import DraftBackend, register_backend, swap_build_attn_metadata
from eagle_patch_reference.engine import launch
from support import vendor
from support.capabilities import assert_right
from support.lifecycle import launch_without
from support.marks import slow
from support.target_cases import attentive


class Rebuilder(DraftBackend):
    """Has the vendor's builder make each step's metadata from the batch that it is given."""

    def build(self, step):
        print(f"backend builds {step.phase.name} {step.index}", flush=True)
        if step.batch is None or vendor.ON_V2:  # whose batches lack the lengths on the host
            return step.build()
        return step.build(replace(step.batch))


class Vandal(DraftBackend):
    def build(self, step):
        metadata = step.build()
        if metadata is not None and step.index == 2:
            metadata.seq_lens_list = [1] * step.batch.num_reqs
            if vendor.NAME == "kunlun":
                metadata.decode_metadata.seq_lens_tensor_cpu = step.seq_lens_cpu * 0 + 1
        return metadata


def registering(backend):
    return functools.partial(register_backend, backend)


def steps(outcome):
    return re.findall(r"backend builds (\w+ \d)", outcome.log)


def test_a_backend_builds_every_step(workshop):
    pair = attentive(workshop, "deepseek_v3")
    outcome = launch(pair, patched=True, prepare=registering(Rebuilder()))
    assert_right(outcome, pair)
    real = [step for step in steps(outcome) if not step.startswith("DUMMY")]
    assert steps(outcome)[0] == "DUMMY 0"
    assert real and real == ["FIRST_PASS 0", "DECODE 1", "DECODE 2"] * (len(real) // 3)
    if vendor.is_ascend(until="0.34"):
        assert steps(launch_without("ascend-backends", pair, registering(Rebuilder()))) == []


def assert_vandalised(outcome, pair):
    assert outcome.error is None, outcome.log
    assert outcome.value.completions == pair.completions
    assert outcome.value.counts[1][2] < pair.counts[1][2]


def test_the_draft_runs_on_the_backends_metadata(workshop):
    pair = attentive(workshop, "deepseek_v3")
    assert_vandalised(launch(pair, patched=True, prepare=registering(Vandal())), pair)


if vendor.is_ascend("0.13", "0.34"):

    @slow
    def test_a_full_graph_takes_the_backends_lengths(workshop):
        pair, options = attentive(workshop, "llama"), vendor.with_graphs("FULL_DECODE_ONLY")
        outcome = launch(pair, patched=True, prepare=registering(Vandal()), **options)
        assert_vandalised(outcome, pair)
        assert "draft" in outcome.replayed


if vendor.is_ascend("0.13"):

    @slow
    def test_a_capture_is_reported(workshop):
        pair = attentive(workshop, "llama")
        options = vendor.with_graphs("FULL_DECODE_ONLY" if vendor.ON_V2 else "PIECEWISE")
        outcome = launch(pair, patched=True, prepare=registering(Rebuilder()), **options)
        assert_right(outcome, pair)
        assert "CAPTURE 0" in steps(outcome)


class HostLengths(DraftBackend):
    """All that Ascend's attention needs in a decode step."""

    def build(self, step):
        from vllm_ascend.attention.attention_v1 import AscendAttentionState

        if not step.index or step.batch is None:
            return step.build()
        state, lengths = AscendAttentionState.DecodeOnly, step.seq_lens_cpu
        return step.build(replace(step.batch, attn_state=state, seq_lens_cpu=lengths))


def swap_around_their_swap(ours_is_outer):
    """In the engine's process, around each round of drafting."""
    import vllm.plugins

    import eagle_patch

    eagle_patch.activate()
    vllm.plugins.load_general_plugins()
    from vllm_ascend.worker.v2 import attn_utils
    from vllm_ascend.worker.v2.spec_decode.eagle.speculator import AscendEagleSpeculator

    def build(**arguments):
        built = attn_utils.build_attn_metadata(**arguments)
        for metadata in built.values() if arguments["draft_index"] == 2 else ():
            metadata.seq_lens_list = [1] * arguments["num_reqs"]
        return built

    def propose(*args, **kwargs):
        swaps = swap_build_attn_metadata(build), attn_utils.build_attn_metadata_wrapper()
        with swaps[not ours_is_outer], swaps[ours_is_outer]:
            return original(*args, **kwargs)

    original, AscendEagleSpeculator.propose = AscendEagleSpeculator.propose, propose


if vendor.ON_V2:

    def test_a_backend_of_a_few_lines_gives_the_decode_steps_their_lengths(workshop):
        pair = attentive(workshop, "llama")
        outcome = launch_without("ascend-rejected-tokens", pair, registering(HostLengths()))
        assert_right(outcome, pair)

    def test_without_the_adapter_they_overwrite_the_backends_metadata(workshop):
        pair = attentive(workshop, "llama")
        assert_right(launch_without("ascend-backends", pair, registering(Vandal())), pair)

    @pytest.mark.parametrize("ours_is_outer", [True, False])
    def test_a_swapped_function_holds_in_either_order(workshop, ours_is_outer):
        pair = attentive(workshop, "llama")
        prepare = functools.partial(swap_around_their_swap, ours_is_outer)
        assert_vandalised(launch(pair, patched=True, prepare=prepare), pair)
