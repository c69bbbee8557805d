"""vllm-ascend has its own proposer and KV cache layout, which the patches of vLLM's never reach."""

import copy
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from typing import Any

from eagle_patch.backends import Phase, attention_group, draft_layers, metadata_builder
from eagle_patch.launch.facts import Launch, always, drafts_several, has_stages
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.drafting.backend_dispatch import dispatcher_of
from eagle_patch.patches.heads.shared_weights import remember_own, share_only_what_is_missing
from eagle_patch.patches.kv_cache.draft_builder import show_only_own_group
from eagle_patch.patching.call import Call
from eagle_patch.patching.overlay import Overlay
from eagle_patch.patching.wrapping import intercepted, swapped
from eagle_patch.seams.planned import Scope, SharedMethod, around, in_argument
from eagle_patch.seams.views import Proposer

_PROPOSER_MODULE = "vllm_ascend.spec_decode.eagle_proposer"
_PROPOSER = f"{_PROPOSER_MODULE}:EagleProposer"
_RUNNER = "vllm_ascend.worker.model_runner_v1:NPUModelRunner"
#: It makes a decode step's metadata from that of the step before, all before the first pass runs.
_NEXT_STEP = "attn_update_stack_num_spec_norm"
_UPSTREAM = "It has not been reported to vllm-ascend."

_DRAFTING: SharedMethod[Proposer] = SharedMethod(f"{_PROPOSER}._propose")
_DUMMY_RUN: SharedMethod[Proposer] = SharedMethod(f"{_PROPOSER}.dummy_run")


def _on_ascend(is_needed: Callable[[Launch], bool]) -> Callable[[Launch], bool]:
    return lambda launch: launch.platform_package in ("vllm_ascend", None) and is_needed(launch)


def _refusals(launch: Launch) -> Iterator[str]:
    if launch.draft.num_layers > 1:
        yield "vllm-ascend 0.13.0 takes only heads of one layer. Use another head."
    if has_stages(launch):
        yield "vllm-ascend 0.13.0 cannot run EAGLE with pipeline stages. Use one stage."


LIMITS = Patch(
    name="ascend-limits",
    gives="a clear stop, before weights load, for launches that Ascend's proposer cannot run",
    hooks=(),
    needed_by=_on_ascend(always),
    refusals=_refusals,
    upstream=_UPSTREAM,
)


def _load_drafter(plan: Plan, call: Call[Proposer]) -> None:
    call.proceed()
    share_only_what_is_missing(plan, call.instance, call["model"])


OWN_WEIGHTS = Patch(
    name="ascend-own-weights",
    gives="a head's own lm_head kept, and a missing one taken from the target, on Ascend",
    hooks=(
        around(f"{_PROPOSER_MODULE}:get_model", remember_own, find_plan=in_argument),
        around(f"{_PROPOSER}.load_model", _load_drafter, parameters=("model",)),
    ),
    needed_by=_on_ascend(always),
    upstream=_UPSTREAM,
)


def _set_up_each_models_cache(plan: Plan, call: Call[Any]) -> dict[str, object]:
    """The runner lays every layer's cache out like the target's, so it is asked once a model."""
    runner, config = call.instance, call["kv_cache_config"]
    drafts = set(draft_layers(runner))
    targets = {name for group in config.kv_cache_groups for name in group.layer_names} - drafts

    def set_up_all_but(layers: set[str]) -> dict[str, object]:
        tensors = [x for x in config.kv_cache_tensors if layers.isdisjoint(x.shared_by)]
        call["kv_cache_config"] = replace(config, kv_cache_tensors=tensors)
        with swapped(runner, "runner_only_attn_layers", runner.runner_only_attn_layers | layers):
            return dict(call.proceed())

    caches = set_up_all_but(drafts)
    with (
        swapped(runner, "model_config", Overlay(runner.model_config, use_mla=False)),
        swapped(runner, "use_sparse", False),
        swapped(runner, "attn_backend", attention_group(runner, min(drafts)).backend),
    ):
        return caches | set_up_all_but(targets)


def _read_short_prompts_from_cache(plan: Plan, call: Call[Any]) -> object:
    """Their latent attention takes a prompt that is no longer than a draft for a decode."""
    state = call.proceed()
    is_short = call["num_scheduled_tokens"].min() <= call.instance.decode_threshold
    return type(state).ChunkedPrefill if is_short and state.name == "PrefillNoCache" else state


def _show_own_group_if_any(plan: Plan, call: Call[Proposer]) -> Scope:
    """The profile run comes before there are groups."""
    return show_only_own_group(plan, call) if call.instance.runner.attn_groups else nullcontext()


DENSE_DRAFT = Patch(
    name="ascend-dense-draft",
    gives="a dense draft with its own cache layout and builder beside an MLA target, on Ascend",
    hooks=(
        *(
            around(f"{_RUNNER}.{name}", _set_up_each_models_cache, parameters=("kv_cache_config",))
            for name in ("_allocate_kv_cache_tensors", "_reshape_kv_cache_tensors")
        ),
        around(
            f"{_RUNNER}._build_attn_state",
            _read_short_prompts_from_cache,
            parameters=("num_scheduled_tokens",),
        ),
        _DRAFTING.planned.on(show_only_own_group),
        _DUMMY_RUN.planned.on(_show_own_group_if_any),
    ),
    needed_by=_on_ascend(lambda launch: launch.mixes_attention),
    upstream=_UPSTREAM,
)


def _leave_out_rejected(plan: Plan, call: Call[Any]) -> object:
    """Their kernels take lengths from the host, so this waits for the device once a round."""
    proposer = call.instance
    batch, metadata = call.proceed()
    if call["draft_step"] == 1 and not proposer.speculative_config.disable_padded_drafter_batch:
        positions = call["used_update_positions"]  # of this step's tokens, by now
        metadata.seq_lens[: len(positions)] = positions.cpu() + 1
        metadata.seq_lens_list = metadata.seq_lens.tolist()
    return batch, metadata


REJECTED_TOKENS = Patch(
    name="ascend-rejected-tokens",
    gives="second and later draft tokens that do not attend to rejected ones, on Ascend",
    hooks=(
        around(
            f"{_PROPOSER}.{_NEXT_STEP}",
            _leave_out_rejected,
            parameters=("draft_step", "used_update_positions"),
        ),
    ),
    needed_by=_on_ascend(drafts_several),
    upstream=_UPSTREAM,
)


@contextmanager
def _round(plan: Plan | None, call: Call[Proposer]) -> Iterator[None]:
    proposer = call.instance
    dispatcher = dispatcher_of(plan, proposer)
    if (backend := dispatcher.backend()) is None:
        yield
        return
    dispatcher.watch(proposer, "build")
    layers = draft_layers(proposer)
    builder = metadata_builder(proposer, layers[0])

    def queue_step(step: Call[object]) -> object:
        first_batch, metadata = step.proceed()
        batch = _decode_batch(first_batch, metadata)
        current.queue(layers, batch, lambda x: metadata if x is batch else builder.build(0, x))
        return first_batch, metadata

    with dispatcher.round(backend) as current, intercepted(proposer, _NEXT_STEP, queue_step):
        yield


def _decode_batch(first_batch: Any, metadata: Any) -> object:
    """What a builder would be given for a decode step. Their proposer has no use for one."""
    batch, device = copy.copy(first_batch), first_batch.seq_lens.device
    batch.seq_lens_cpu = metadata.seq_lens
    batch.num_computed_tokens_cpu = metadata.seq_lens - 1
    batch.seq_lens = metadata.seq_lens.to(device, non_blocking=True)
    batch.query_start_loc_cpu = metadata.query_start_loc
    batch.query_start_loc = metadata.query_start_loc.to(device, non_blocking=True)
    for name in ("num_actual_tokens", "max_query_len", "slot_mapping", "attn_state"):
        setattr(batch, name, getattr(metadata, name))
    return batch


def _dummy_round(plan: Plan | None, call: Call[Proposer]) -> Scope:
    dispatcher = dispatcher_of(plan, call.instance)
    # Not `in_graph_capturing`, which their runner also sets for a profile run.
    graphs = getattr(call["aclgraph_runtime_mode"], "name", "NONE")
    # A full graph holds all the steps, with metadata that their proposer has built beforehand.
    if graphs == "FULL" or (backend := dispatcher.backend()) is None:
        return nullcontext()
    return dispatcher.round(backend, Phase.DUMMY if graphs == "NONE" else Phase.CAPTURE)


BACKENDS = Patch(
    name="ascend-backends",
    gives="a hardware backend's own attention metadata for the draft, on Ascend",
    hooks=(_DRAFTING.any_launch.on(_round), _DUMMY_RUN.any_launch.on(_dummy_round)),
    needed_by=_on_ascend(lambda launch: launch.has_backend),
    upstream="vllm-ascend has no such interface.",
)

PATCHES = (LIMITS, OWN_WEIGHTS, DENSE_DRAFT, REJECTED_TOKENS, BACKENDS)
