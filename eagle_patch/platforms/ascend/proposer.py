"""Their V1 proposer has its own ways of loading the head and of preparing the later draft steps."""

import copy
import itertools
from contextlib import nullcontext
from typing import Any

from eagle_patch.backends import draft_layers
from eagle_patch.core import Call, OnInstance
from eagle_patch.launch import Plan
from eagle_patch.patches.heads.shared_weights import share_only_what_is_missing
from eagle_patch.patches.requests.lora import unwrap_borrowed_layers
from eagle_patch.platforms.ascend import blocks
from eagle_patch.seams.planned import Scope

#: From 0.13.0rc2 it makes each decode step's metadata, all before the first pass runs.
NEXT_STEP = OnInstance(
    "vllm_ascend.spec_decode.eagle_proposer:EagleProposer.attn_update_stack_num_spec_norm"
)
_HOST_LENGTHS = {"seq_lens_cpu": 0, "_seq_lens_cpu": 0, "num_computed_tokens_cpu": 1}
CHOOSE_GRAPH = OnInstance("vllm.v1.cudagraph_dispatcher:CudagraphDispatcher.dispatch")


def load_head(plan: Plan, call: Call[Any]) -> None:
    with blocks.showing_one_layer(plan, call.instance):
        call.proceed()
    if plan.launch.method.is_ours:
        call.instance.attn_layer_names = list(draft_layers(call.instance))
    share_only_what_is_missing(plan, call.instance, call["model"])
    unwrap_borrowed_layers(plan, call.instance, call["model"])


def load_head_for_the_decoder(plan: Plan, call: Call[Any]) -> None:
    """0.11.0 looks for the embedding where a multimodal target has none."""
    if hasattr(target := call["model"], "get_language_model"):
        call["model"] = target.get_language_model()
    load_head(plan, call)


def feed_final_state(plan: Plan, call: Call[Any]) -> None:
    """0.11.0 does so for EAGLE-1, and goes by this name."""
    call.proceed()
    proposer = call.instance.drafter
    proposer.name = type(proposer.name).EAGLE
    call.instance.get_model().set_aux_hidden_state_layers(())


def replay_only_uniform_batches(plan: Plan, call: Call[Any]) -> Scope:
    """0.17.0rc1 takes every batch for one in which each request has a whole draft."""
    batch, width = call["common_attn_metadata"], 1 + plan.launch.num_speculative_tokens
    is_uniform = batch.max_query_len == width and batch.num_actual_tokens == batch.num_reqs * width

    def dispatch(choice: Call[object]) -> object:
        choice["uniform_decode"] = is_uniform
        return choice.proceed()

    return CHOOSE_GRAPH.wrapped(call.instance.runner.cudagraph_dispatcher, dispatch)


# Their kernels take lengths from the host, so each of these waits for the device.


def correct_in_place(plan: Plan, call: Call[Any]) -> Scope:
    """Their own loop edits the first pass's metadata, and leaves some of it as it was."""
    from vllm.forward_context import get_forward_context

    runs, count = itertools.count(), len(call["next_token_ids"])

    def before_model(model: object, args: object, inputs: dict[str, Any]) -> None:
        if next(runs):
            metadata = get_forward_context().attn_metadata
            metadata.seq_lens = (inputs["positions"][:count].cpu() + 1).int()
            metadata.seq_lens_list = metadata.seq_lens.tolist()
            metadata.actual_seq_lengths_q = list(range(1, count + 1))

    model = call.instance.model
    hook: Scope = model.register_forward_pre_hook(before_model, prepend=True, with_kwargs=True)
    return hook


def correct_the_metadata(plan: Plan, call: Call[Any]) -> object:
    """0.13.0 makes a step's metadata from that of the step before."""
    proposer = call.instance
    batch, metadata = call.proceed()
    if call["draft_step"] == 1 and not proposer.speculative_config.disable_padded_drafter_batch:
        positions = call["used_update_positions"]  # of this step's tokens, by now
        metadata.seq_lens[: len(positions)] = positions.cpu() + 1
        metadata.seq_lens_list = metadata.seq_lens.tolist()
    return batch, metadata


def correct_the_batch(plan: Plan, call: Call[Any]) -> Scope:
    """Later versions advance the batch, and build from that."""
    proposer, rejected = call.instance, call["num_rejected_tokens_gpu"]
    # With context parallelism they work the lengths out in another way.
    if rejected is None or getattr(proposer, "pcp_size", 1) * proposer.dcp_size > 1:
        return nullcontext()
    count = len(call["next_token_ids"])
    # Not as a difference, since 0.30 takes the rejected tokens off the device's lengths itself.
    kept = call["common_attn_metadata"].seq_lens[:count] - rejected[:count]

    def next_step(step: Call[object]) -> object:
        if step.args[0] == 1:  # the step's number, which has changed its name
            batch = step["old_common_metadata"] = copy.copy(step["old_common_metadata"])
            on_host = kept.cpu()
            right = {name: on_host - less for name, less in _HOST_LENGTHS.items()}
            for name, values in (right | {"seq_lens": kept}).items():
                if (lengths := vars(batch).get(name)) is not None:
                    setattr(batch, name, lengths := lengths.clone())  # the original is the runner's
                    lengths[:count] = values
        return step.proceed()

    return NEXT_STEP.wrapped(proposer, next_step)
