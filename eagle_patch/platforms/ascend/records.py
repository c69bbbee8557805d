"""What each of the adapter's patches gives. Its hooks depend on the shape."""

from collections.abc import Callable, Container, Iterator
from dataclasses import replace

from eagle_patch.checkpoints.rotary import Rotary
from eagle_patch.core import Harm, Part
from eagle_patch.draft_control.record import is_controlled
from eagle_patch.launch import Launch, Patch, Subject
from eagle_patch.launch.facts import drafts_several, has_our_block_drafter, has_stages
from eagle_patch.launch.methods import MTP, Method
from eagle_patch.launch.plan import about
from eagle_patch.patches.targets.aux_ids import takes_no_aux

_UNREPORTED = "It has not been reported to vllm-ascend."


def _record(
    name: str,
    gives: str,
    without_it: Harm,
    needed_by: Callable[[Launch], bool] = bool,
    subject: Subject = Subject.PROPOSER,
) -> Callable[..., Patch]:
    def with_hooks(*hooks: Part) -> Patch:
        patch = Patch(
            name=f"ascend-{name}",
            gives=f"{gives}, on Ascend",
            without_it=without_it,
            needed_by=needed_by,
            hooks=hooks,
            upstream=_UNREPORTED,
        )
        return about(subject, patch)[0]

    return with_hooks


own_weights = _record(
    "own-weights",
    "a head's own lm_head kept, and a missing one taken from the target",
    Harm.FEWER_DRAFTS,
)
no_aux_states = _record(
    "no-aux-states", "heads with use_aux_hidden_state: false", Harm.FEWER_DRAFTS, takes_no_aux
)
yarn_head = _record("yarn-head", "dense heads with YaRN", Harm.CRASH)
dense_head = _record(
    "dense-draft",
    "a dense head with its own cache layout and builder beside an MLA target",
    Harm.CRASH,
    lambda launch: launch.mixes_attention,
)
cache_slots = _record(
    "cache-slots",
    "right output beside a head whose KV cache has another shape",
    Harm.WRONG_ANSWERS,
    lambda launch: launch.has_other_cache_shape,
)
piecewise_graphs = _record(
    "piecewise-graphs", "right output where full graphs are asked for", Harm.WRONG_ANSWERS
)
graph_sizes = _record(
    "graph-sizes",
    "no graph that is wider than max_num_batched_tokens",
    Harm.CRASH,
    subject=Subject.ENGINE,
)
head_graphs = _record(
    "draft-graphs", "no full graph for a head's batch that does not fit it", Harm.CRASH
)
rejected_tokens = _record(
    "rejected-tokens",
    "second and later draft tokens that do not attend to rejected ones",
    Harm.FEWER_DRAFTS,
    drafts_several,
)
past_tokens = _record(
    "past-tokens",
    "penalties and bad words with asynchronous scheduling",
    Harm.WRONG_ANSWERS,
    subject=Subject.REQUESTS,
)
logprobs = _record(
    "logprobs", "logprobs with synchronous scheduling", Harm.CRASH, subject=Subject.REQUESTS
)
own_noise = _record(
    "own-noise",
    "each sampled token drawn with its own noise",
    Harm.CRASH,
    subject=Subject.REQUESTS,
)
backends = _record(
    "backends",
    "a hardware backend's own attention metadata for the head",
    Harm.FEWER_DRAFTS,
    lambda launch: launch.has_backend,
)

whole_states = _record(
    "whole-states",
    "aux states that are neither split by token nor left out of a cached graph",
    Harm.CRASH,
    lambda launch: bool(launch.aux_ids),
)
windows = _record(
    "windows",
    "right output from a target with a sliding window, by switching speculation off",
    Harm.WRONG_ANSWERS,
    lambda launch: launch.has_window,
    Subject.ENGINE,
)


def draft_control(*hooks: Part, serves_mtp: bool) -> Patch:
    return _record(
        "draft-control",
        "a draft length that follows the load, and lookup",
        Harm.FEWER_DRAFTS,
        lambda launch: is_controlled(launch) and (serves_mtp or launch.method != MTP),
        Subject.DRAFT_CONTROL,
    )(*hooks)


def block_drafts(hook: Part, *, can: bool) -> Patch:
    refusal = "This vllm-ascend's proposer cannot run a block head. Use 0.13.0rc2 or later."
    record = _record("block-drafts", "block heads", Harm.CRASH, has_our_block_drafter)(hook)
    return replace(record, refusals=lambda launch: () if can else (refusal,))


def limits(takes_layers: bool, can_mix: bool, takes_latent: Container[Method]) -> Patch:
    def refusals(launch: Launch) -> Iterator[str]:
        if launch.head.num_layers > 1 and launch.method.is_eagle and not takes_layers:
            yield "This vllm-ascend takes only heads of one layer. Use another head."
        if launch.head.is_latent and launch.method not in takes_latent:
            kind = "EAGLE-3" if launch.method.takes_aux_states else "EAGLE-1"
            yield f"This vllm-ascend takes no {kind} head with latent attention. Use a dense one."
        if launch.mixes_attention and not can_mix:
            yield "This vllm-ascend has no cache for a dense head beside MLA. Use 0.11.0 or later."
        if has_stages(launch):
            yield "This vllm-ascend cannot run EAGLE with pipeline stages. Use one stage."

    return Patch(
        name="ascend-limits",
        gives="a clear error, before weights load, for launches that Ascend's proposer cannot run",
        without_it=Harm.CRASH,
        needed_by=lambda launch: launch.method.has_eagles_drafter,
        hooks=(),
        refusals=refusals,
        upstream=_UNREPORTED,
    )


def _other_rotary_table(launch: Launch) -> Iterator[str]:
    """All their latent layers read one table, and each layer with scaling replaces it."""
    tables = [
        (Rotary.read(model.config), model.config.get("qk_rope_head_dim"))
        for model in (launch.head, launch.target)
    ]
    if tables[0] != tables[1] and tables[0][0].scaling:
        yield (
            "This vllm-ascend would give the target the head's rotary settings, which differ, so "
            "the output would be wrong. Use a head with dense attention, or one that was trained "
            "with the target's rope_theta and rope_scaling."
        )


ROTARY_TABLE = Patch(
    name="ascend-rotary-table",
    gives="a clear error for a head that would replace the target's rotary table, on Ascend",
    without_it=Harm.WRONG_ANSWERS,
    needed_by=lambda x: x.method.is_eagle and x.target.is_latent and x.head.is_latent,
    hooks=(),
    refusals=_other_rotary_table,
    upstream=_UNREPORTED,
)
