"""Beside a latent-attention (MLA) target, their V1 runner takes a dense head for latent too."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from typing import Any

from eagle_patch.backends import attention_group, draft_layers
from eagle_patch.core import Call, Overlay, Part, swapped
from eagle_patch.launch import Plan
from eagle_patch.seams.planned import Scope, Step, around

RUNNER = "vllm_ascend.worker.model_runner_v1:NPUModelRunner"


def _dense_config(owner: Any) -> Overlay:
    return Overlay(owner.model_config, use_mla=False)


@contextmanager
def _only(runner: Any, config: Any, *, draft: bool) -> Iterator[object]:
    """The runner lays every layer's cache out like the target's, so it is asked once a model."""
    drafts = set(draft_layers(runner))
    layers = {name for group in config.kv_cache_groups for name in group.layer_names}
    others = layers - drafts if draft else drafts
    tensors = [x for x in config.kv_cache_tensors if others.isdisjoint(x.shared_by)]
    with (
        swapped(runner, "runner_only_attn_layers", runner.runner_only_attn_layers | others),
        _as_dense(runner, min(drafts)) if draft else nullcontext(),
    ):
        yield replace(config, kv_cache_tensors=tensors)


@contextmanager
def _as_dense(runner: Any, layer: str) -> Iterator[None]:
    with (
        swapped(runner, "model_config", _dense_config(runner)),
        swapped(runner, "use_sparse", False),
        swapped(runner, "attn_backend", attention_group(runner, layer).backend),
    ):
        yield


def _set_up_each_models_cache(plan: Plan, call: Call[Any]) -> dict[str, object]:
    config, caches = call["kv_cache_config"], {}
    for is_draft in (False, True):
        with _only(call.instance, config, draft=is_draft) as call["kv_cache_config"]:
            caches.update(call.proceed())
    return caches


def _set_up_the_heads_cache_too(plan: Plan, call: Call[Any]) -> dict[str, object]:
    """0.11.0 has a method for each kind of cache, and each insists on being the first."""
    runner, config = call.instance, call["kv_cache_config"]
    with _only(runner, config, draft=False) as call["kv_cache_config"]:
        caches = dict(call.proceed())
    drafts: list[object] = []
    with _only(runner, config, draft=True) as own, swapped(runner, "kv_caches", drafts):
        caches.update(runner.initialize_kv_cache_tensors(own))
    runner.kv_caches += drafts
    return caches


def _show_plain_specs(plan: Plan, call: Call[Any]) -> object:
    """0.11.0 takes a group of layers of several shapes for a recurrent one, which has no slots."""

    def plain(group: Any) -> object:
        specs = getattr(group.kv_cache_spec, "kv_cache_specs", None)
        return replace(group, kv_cache_spec=specs[group.layer_names[0]]) if specs else group

    config = call["kv_cache_config"]
    groups = [plain(group) for group in config.kv_cache_groups]
    call["kv_cache_config"] = replace(config, kv_cache_groups=groups)
    return call.proceed()


def _read_short_prompts_from_cache(plan: Plan, call: Call[Any]) -> object:
    """Their latent attention takes a prompt that is no longer than a draft for a decode."""
    state = call.proceed()
    is_short = call["num_scheduled_tokens"].min() <= 1 + plan.launch.num_speculative_tokens
    if is_short and state.name == "PrefillNoCache":
        state = call.instance.attn_state = type(state).ChunkedPrefill
    return state


def _without_the_heads_groups(plan: Plan, call: Call[Any]) -> object:
    runner = call.instance
    drafts = set(draft_layers(runner))
    groups = [[x for x in row if drafts.isdisjoint(x.layer_names)] for row in runner.attn_groups]
    with swapped(runner, "attn_groups", groups):
        return call.proceed()


def show_a_dense_runner(plan: Plan, call: Call[Any]) -> Scope:
    """Their proposer takes the builder, the backend and the mask from the runner."""
    proposer, runner = call.instance, call.instance.runner
    if not runner.attn_groups:  # the profile run comes before there are any
        return nullcontext()
    group = attention_group(runner, draft_layers(proposer)[0])
    own = {"attn_groups": [[group]], "attn_backend": group.backend}
    if getattr(runner, "attn_mask", ()) is None:
        own["attn_mask"] = proposer.attn_mask_builder.get_splitfuse_attn_mask()
    return swapped(proposer, "runner", Overlay(runner, **own))


def update_graphs_as_dense(plan: Plan, call: Call[Any]) -> object:
    config = call.instance.vllm_config
    with swapped(call.instance, "vllm_config", Overlay(config, model_config=_dense_config(config))):
        return call.proceed()


def _given_the_config(method: str, step: Step) -> Part:
    return around(f"{RUNNER}.{method}", step, parameters=("kv_cache_config",))


OWN_LAYOUT = (
    _given_the_config("_allocate_kv_cache_tensors", _set_up_each_models_cache),
    _given_the_config("_reshape_kv_cache_tensors", _set_up_each_models_cache),
)
LATENT_IN_0_11 = "initialize_kv_cache_tensors_deepseek_mla"
OWN_LAYOUT_IN_0_11 = _given_the_config(LATENT_IN_0_11, _set_up_the_heads_cache_too)
SLOTS = _given_the_config("may_reinitialize_input_batch", _show_plain_specs)
#: On 0.13.0, a full graph's capture gives every layer the metadata of the last group.
DUMMY_METADATA = f"{RUNNER}._build_dummy_attn_metadata"
TARGETS_GRAPHS = around(DUMMY_METADATA, _without_the_heads_groups)
#: 0.11.0 wants all builders to ask for one order, but a dense head's can do with any.
TARGETS_ORDER = around(f"{RUNNER}.calculate_reorder_batch_threshold", _without_the_heads_groups)
SHORT_PROMPTS = around(
    f"{RUNNER}._build_attn_state",
    _read_short_prompts_from_cache,
    parameters=("num_scheduled_tokens",),
)
