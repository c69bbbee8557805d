"""Connects their V1 proposer to ``eagle_patch.backends``. It serves MTP too."""

import copy
import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from eagle_patch.backends import Phase, draft_layers, metadata_builder
from eagle_patch.backends.builder_methods import BUILD
from eagle_patch.backends.dispatch import outside_round, plain_build
from eagle_patch.backends.round import Layers, Round
from eagle_patch.core import Call
from eagle_patch.launch import Plan
from eagle_patch.patches.proposer.backend_dispatch import dispatcher_of
from eagle_patch.platforms.ascend.proposer import NEXT_STEP
from eagle_patch.seams.planned import Scope


def round_prepared_ahead(plan: Plan | None, call: Call[Any]) -> Scope:
    """From 0.13.0, every step's metadata is there before the first pass runs."""

    def later_steps(current: Round, layers: Layers, builder: Any) -> Scope:
        def next_step(step: Call[object]) -> object:
            with outside_round():
                given, metadata = step.proceed()
                batch = _decode_batch(given, metadata)
                build = plain_build(builder, batch, metadata)
                if step["aclgraph_runtime_mode"].name == "FULL":  # whose replay runs no Python
                    return given, current.build(layers, batch, build)
            current.queue(layers, batch, build)
            return given, metadata

        return NEXT_STEP.wrapped(call.instance, next_step)

    return _round(plan, call.instance, later_steps)


@contextmanager
def round_edited_in_place(plan: Plan | None, call: Call[Any]) -> Iterator[None]:
    """0.11.0 edits the first pass's metadata before each later step."""
    from vllm.forward_context import get_forward_context

    def later_steps(current: Round, layers: Layers, builder: Any) -> Scope:
        runs = itertools.count()

        def before_model(module: object, args: object) -> None:
            if next(runs):
                metadata = get_forward_context().attn_metadata
                batch = _decode_batch(current.target_batch, metadata)
                current.queue(layers, batch, plain_build(builder, batch, copy.copy(metadata)))

        hook: Scope = call.instance.model.register_forward_pre_hook(before_model, prepend=True)
        return hook

    with _round(plan, call.instance, later_steps):
        yield


@contextmanager
def _round(
    plan: Plan | None, proposer: Any, later_steps: Callable[[Round, Layers, Any], Scope]
) -> Iterator[None]:
    dispatcher = dispatcher_of(plan, proposer)
    if (backend := dispatcher.backend()) is None:
        yield
        return
    layers = draft_layers(proposer)
    # Up to 0.17.0rc1 the first pass has the runner's builder, and the later steps the proposer's.
    for owner in (proposer, proposer.runner):
        dispatcher.watch(owner, BUILD)
    builder = metadata_builder(proposer, layers[0])
    with dispatcher.round(backend) as current, later_steps(current, layers, builder):
        yield


def _decode_batch(first_batch: Any, metadata: Any) -> object:
    """What a builder would be given for this step. Theirs is missing, or advances in place."""
    batch, device = copy.copy(first_batch), metadata.slot_mapping.device
    batch.seq_lens_cpu = metadata.seq_lens.clone()
    batch.num_computed_tokens_cpu = batch.seq_lens_cpu - 1
    batch.seq_lens = batch.seq_lens_cpu.to(device, non_blocking=True)
    batch.query_start_loc = metadata.query_start_loc.to(device, non_blocking=True)
    if batch.max_query_len != 1:
        batch.query_start_loc_cpu = metadata.query_start_loc.cpu()
        for name in ("num_actual_tokens", "max_query_len", "attn_state", "attn_mask"):
            setattr(batch, name, getattr(metadata, name))
    batch.slot_mapping = metadata.slot_mapping
    return batch


def dummy_round(plan: Plan | None, call: Call[Any]) -> Scope:
    dispatcher = dispatcher_of(plan, call.instance)
    # Not `in_graph_capturing`, which their runner also sets for a profile run.
    graphs = getattr(call["aclgraph_runtime_mode"], "name", "NONE")
    # A full graph holds all the steps, with metadata that their proposer has built beforehand.
    if graphs == "FULL" or (backend := dispatcher.backend()) is None:
        return nullcontext()
    return dispatcher.round(backend, Phase.DUMMY if graphs == "NONE" else Phase.CAPTURE)
