"""The V1 runner's proposer: once it has its model, and each round of drafting."""

from collections.abc import Callable
from typing import Any, NamedTuple

from eagle_patch.backends.builder_methods import called_by_proposer
from eagle_patch.backends.lookup import draft_layers, metadata_builder
from eagle_patch.core import Call, Event, Seam, Wrap
from eagle_patch.launch import Plan
from eagle_patch.seams.planned import Scope, SharedMethod, in_instance
from eagle_patch.seams.views import AttentionBatch, Builder, Module, Proposer, Tensor

PROPOSER_MODULE = "vllm.v1.spec_decode.eagle"
PROPOSER = f"{PROPOSER_MODULE}:EagleProposer"
#: The V2 runner's drafter, which 0.17.0 has moved.
SPECULATOR_PACKAGE = "vllm.v1.worker.gpu.spec_decode.eagle"
EARLY_SPECULATOR = f"{SPECULATOR_PACKAGE}:EagleSpeculator"
SPECULATOR = f"{SPECULATOR_PACKAGE}.speculator:EagleSpeculator"

#: A proposer's attribute for the draft length, and from 0.24 an argument of ``propose`` too.
LENGTH = "num_speculative_tokens"
#: Makes a draft step's attention metadata from its batch and its index.
Build = Callable[[AttentionBatch, int], object]


def after_loading(drafter: str) -> Event[Callable[[Plan, Any, Module], None]]:
    """Its steps get the drafter, which now has its head, and the target."""

    def load(call: Call[Any]) -> object:
        result = call.proceed()
        if plan := in_instance(call):
            for step in event.steps(plan.patches):
                step(plan, call.instance, call["target_model"])
        return result

    wrap = Wrap(f"{drafter}.load_model", load, parameters=("target_model",))
    event: Event[Callable[[Plan, Any, Module], None]] = Event(Seam(wrap))
    return event


DRAFTER_LOADED = after_loading(PROPOSER)
DRAFTING: SharedMethod[Proposer] = SharedMethod(f"{PROPOSER}.propose")


def intercepted_builds(
    proposer: Proposer, on_build: Callable[[Build, AttentionBatch, int], object]
) -> Scope:
    """Route the head's metadata through ``on_build`` for a round. Declare ``OF_PROPOSER``."""

    def wrapper(call: Call[Builder]) -> object:
        names = "common_attn_metadata", "draft_index"
        given = dict(zip(names, call.args, strict=False), **call.kwargs)

        def build(batch: AttentionBatch, index: int) -> object:
            step = {"draft_index": index} if "draft_index" in given else {}
            return call.function(**given | step | {"common_attn_metadata": batch})

        return on_build(build, given["common_attn_metadata"], given.get("draft_index", 0))

    builder = builder_of(proposer)
    return called_by_proposer(builder).wrapped(builder, wrapper)


def builder_of(proposer: Proposer) -> Builder:
    builder: Builder = metadata_builder(proposer, draft_layers(proposer)[0])
    return builder


class Newest(NamedTuple):
    """For each row of the batch, on the device: its newest token, and that token's index."""

    tokens: Tensor
    indices: Tensor


def newest_on_v1(call: Call[Any]) -> Newest:
    tokens, batch = call["next_token_ids"], call["common_attn_metadata"]
    lengths = batch.seq_lens[: len(tokens)].clone()
    # A padded batch still counts its rejected tokens. The argument has changed its name.
    for name in ("last_token_indices", "token_indices_to_sample"):
        if (last_kept := call.kwargs.get(name)) is not None:
            lengths -= batch.query_start_loc[1 : len(tokens) + 1] - 1 - last_kept[: len(tokens)]
    return Newest(tokens, lengths)
