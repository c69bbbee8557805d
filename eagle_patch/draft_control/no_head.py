"""Lookup alone. vLLM is told that it has an EAGLE head, and its drafter is left empty.

With n-gram as the method, most releases would give up asynchronous scheduling and the V2 runner.
"""

import functools
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from eagle_patch.backends.lookup import drafter_of
from eagle_patch.core import Call, Defines, Gap, Harm, OnInstance, Variant, swapped
from eagle_patch.draft_control.drafter import PROPOSE_ON_V1, PROPOSE_ON_V2, draft_as_ordered
from eagle_patch.draft_control.scheduler import knows_newest_tokens
from eagle_patch.launch import Patch, Plan
from eagle_patch.launch.methods import EAGLE1
from eagle_patch.patches.upstream import OUR_OWN
from eagle_patch.seams.config import HEAD_CONFIGURED
from eagle_patch.seams.drafting import LENGTH, newest_on_v1
from eagle_patch.seams.planned import Scope
from eagle_patch.seams.runners import HAS_V1, V1_RUNNER, V2_RUNNER
from eagle_patch.seams.scheduling import BUILDING_SCHEDULER
from eagle_patch.seams.views import Tensor
from eagle_patch.seams.worker import V1_RUNNER_BUILT, V2_RUNNER_BUILT

_DRAFT = OnInstance(f"{V1_RUNNER}.propose_draft_token_ids")
#: Of any runner's drafter, the methods that work on the head.
_ON_THE_HEAD = (
    *("load_model", "dummy_run", "run_model", "set_eplb_state", "observe_verification"),
    *("set_attn", "capture", "capture_model"),
    *("init_cudagraph_manager", "initialize_cudagraph_keys", "prepare_watermarking"),
)


def _pass_for_eagle(plan: Plan, config: Any) -> None:
    """vLLM has set the config up for n-gram, which reads no checkpoint."""
    # From 0.34, n-gram on the device gives up nothing.
    config.method = "ngram_gpu" if hasattr(config, "speculator_config") else EAGLE1.name
    if hasattr(config, "speculative_token_tree"):
        depths = range(1, config.num_speculative_tokens + 1)
        config.speculative_token_tree = str([(0,) * depth for depth in depths])


def _without_a_heads_cache(plan: Plan, config: Any) -> Scope:
    """For a head, the scheduler would compute the last block of each cached prefix again."""
    speculative = config.speculative_config
    is_eagle = hasattr(speculative, "use_eagle")
    return swapped(speculative, "use_eagle", lambda: False) if is_eagle else nullcontext()


def _empty(drafter: Any) -> None:
    import torch

    def follow_any_cache(caches: Any, *_: object) -> None:
        """The V1 runner gives its drafter the batch of the cache that has these layers."""
        drafter.attn_layer_names = caches.kv_cache_groups[0].layer_names

    own = vars(drafter)
    own.update((name, lambda *_, **__: None) for name in _ON_THE_HEAD if hasattr(drafter, name))
    own.update(model=torch.nn.Module(), supports_mm_inputs=False, kv_cache_gid=0)
    own.update(validate_same_kv_cache_group=follow_any_cache, draft_attn_layer_names=set())
    own.update(initialize_attn_backend=follow_any_cache)


def draft_only_offers(plan: Plan, call: Call[Any]) -> object:
    """In place of a V1 proposer's loop."""

    def blank(next_token_ids: Tensor, **given: Any) -> Tensor:
        width = given.get(LENGTH, plan.launch.num_speculative_tokens)
        return next_token_ids.new_zeros(len(next_token_ids), width).long()

    return draft_as_ordered(replace(call, function=blank), newest_on_v1, None)


def _empty_on_v1(plan: Plan, runner: Any) -> None:
    if not (drafter := drafter_of(runner)):
        return
    _empty(drafter)
    if knows_newest_tokens(runner.vllm_config) and hasattr(runner, "take_draft_token_ids"):
        _DRAFT.wrap(runner, lambda call: [[] for _ in runner.input_batch.req_ids])
    elif hasattr(drafter, PROPOSE_ON_V1.name):
        PROPOSE_ON_V1.wrap(drafter, functools.partial(draft_only_offers, plan))


def _empty_on_v2(plan: Plan, runner: Any) -> None:
    def blank(call: Call[Any]) -> Tensor:
        batch = call.args[0] if call.args else call["input_batch"]
        drafts = runner.req_states.draft_tokens
        return drafts.new_zeros(batch.num_reqs, drafts.shape[1])

    if drafter := drafter_of(runner):
        _empty(drafter)
        PROPOSE_ON_V2.wrap(drafter, blank)


PATCH = Patch(
    name="lookup-alone",
    gives="lookup without a head, and with the scheduling and the graphs that a head would have",
    without_it=Harm.CRASH,
    needed_by=lambda launch: not launch.method.has_drafter,
    hooks=(
        HEAD_CONFIGURED.on(_pass_for_eagle),
        BUILDING_SCHEDULER.on(_without_a_heads_cache),
        Variant(Gap("<0.34.0", HAS_V1), V1_RUNNER_BUILT.on(_empty_on_v1), _DRAFT),
        Variant(Gap(">=0.12.0", Defines(V2_RUNNER)), V2_RUNNER_BUILT.on(_empty_on_v2)),
    ),
    is_feature=True,
    upstream=OUR_OWN,
)
