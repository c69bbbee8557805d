"""EAGLE with pipeline stages on the V1 runner, which no release has.

Its earlier stages expect a drafter that only the last one has, and lose count of a request's tokens
once a draft is accepted. Its engine hands drafts to the scheduler while their batch is in flight.
"""

from contextvars import ContextVar
from typing import Any

from eagle_patch.core import Call, Defines, Gap, Harm, OnInstance, Variant, Wrap, moved, resolve
from eagle_patch.launch import Patch, Plan
from eagle_patch.launch.facts import has_stages
from eagle_patch.patches.pipeline.common import V1_SAMPLES_APART, V1_TAKES_STAGES, V2_RELAY_CHANGE
from eagle_patch.seams.config import HEAD_CONFIGURED
from eagle_patch.seams.listener import Listener
from eagle_patch.seams.loading import TARGET_BUILT
from eagle_patch.seams.planned import around
from eagle_patch.seams.runners import V1_RUNNER
from eagle_patch.seams.scheduling import SCHEDULER_STARTED
from eagle_patch.seams.views import (
    EngineCore,
    Module,
    Runner,
    Scheduled,
    Scheduler,
    SpeculativeConfig,
    VllmConfig,
)
from eagle_patch.targets import relay
from eagle_patch.targets.families import Family, no_layers
from eagle_patch.targets.interface import equip
from eagle_patch.targets.model_parts import layers_of, part, stage_range

#: Set on a runner or a scheduler once this patch handles its drafts.
_IS_STAGED = "_eagle_patch_stages"
_loading: ContextVar[bool] = ContextVar("loading", default=False)


def _put_head_on_one_stage(plan: Plan, config: SpeculativeConfig) -> None:
    if plan.launch.method.has_head:  # or this is the target's own
        config.draft_parallel_config.pipeline_parallel_size = 1


def _load_stage(plan: Plan, call: Call[Runner]) -> object:
    launch, runner = plan.launch, call.instance
    token = _loading.set(True)
    try:
        result = call.proceed()
    finally:
        _loading.reset(token)
    setattr(runner, _IS_STAGED, True)
    if not hasattr(runner, "drafter"):
        runner.speculative_config = None  # only the runner's own reference
        return result
    head = runner.drafter.model
    has_own = getattr(head, "has_own_embed_tokens", False)
    if launch.method.has_head and not (has_own or launch.head.has("embed_tokens.weight")):
        head.model.embed_tokens = part(runner.get_model(), Family.embedding)
    return result


def _attach_relay(plan: Plan, model: Module, config: VllmConfig) -> None:
    launch = plan.launch
    if not (_loading.get() and launch.method.has_head):
        return
    if (family := launch.family_in(model)) is None:
        raise no_layers(launch.target.architectures, launch.target.num_layers)
    if launch.aux_ids:
        equip(model, family)
        local = stage_range(layers_of(model, family))
        relay.attach(model, relay.WholeRelay(model, launch.aux_ids, local))
        model.set_aux_hidden_state_layers(launch.aux_ids)  # the runner does only on the last stage


def _keep_track_of_drafts(call: Call[Runner]) -> object:
    runner = call.instance
    if not hasattr(runner, _IS_STAGED):
        return call.proceed()
    scheduled = call["scheduler_output"]
    if not hasattr(runner, "drafter"):
        _record_accepted(runner, scheduled.scheduled_cached_reqs)
    result = call.proceed()
    batch = runner.input_batch
    for request_id, draft in scheduled.scheduled_spec_decode_tokens.items():
        vars(runner.requests[request_id])["tested_draft"] = list(draft)
        # Older runners leave the draft out for a request that sat out the batch before.
        row = batch.req_id_to_index[request_id]
        start = batch.num_tokens_no_spec[row]
        batch.token_ids_cpu[row, start : start + len(draft)] = draft
        if hasattr(batch, "spec_token_ids"):
            batch.spec_token_ids[row][:] = draft
    return result


def _record_accepted(runner: Runner, cached: Any) -> None:
    """An earlier stage is sent only the newest token. Those before it were its last draft's."""
    for request_id, computed in zip(cached.req_ids, cached.num_computed_tokens, strict=True):
        request = runner.requests[request_id]
        draft = vars(request).pop("tested_draft", [])
        request.output_token_ids.extend(draft[: max(computed - request.num_tokens, 0)])


def _send_drafts_with_tokens(call: Call[Runner]) -> object:
    runner, output = call.instance, call.proceed()
    if not (hasattr(runner, _IS_STAGED) and hasattr(runner, "drafter") and output is not None):
        return output
    output.drafts = {}
    if not hasattr(runner, "take_draft_token_ids"):  # before 0.10.2 they are in the output already
        made = zip(output.spec_token_ids or (), output.sampled_token_ids, strict=False)
        output.spec_token_ids = [draft if sampled else [] for draft, sampled in made] or None
        return output
    vars(runner).pop("take_draft_token_ids", None)
    if taken := runner.take_draft_token_ids():
        output.drafts = dict(zip(taken.req_ids, taken.draft_token_ids, strict=False))
    runner.take_draft_token_ids = lambda: None
    return output


class _DraftsInFlight(Listener):
    """Drafts are scheduled only once their batch has left the pipeline."""

    def __init__(self, plan: Plan, scheduler: Scheduler) -> None:
        self._scheduler = scheduler

    def after_update(self, scheduled: Scheduled, output: Any) -> None:
        scheduler = self._scheduler
        if hasattr(output, "drafts"):
            setattr(scheduler, _IS_STAGED, True)
        if hasattr(output, "drafts") and hasattr(scheduler, "update_draft_token_ids"):
            # Not for a request in the middle of its prompt, or one that was pre-empted meanwhile.
            running = {request.request_id for request in scheduler.running}
            sampled = zip(output.req_ids, map(len, output.sampled_token_ids), strict=True)
            ids = [request_id for request_id, count in sampled if count and request_id in running]
            drafts = [output.drafts.get(request_id, []) for request_id in ids]
            scheduler.update_draft_token_ids(resolve("vllm.v1.outputs:DraftTokenIds")(ids, drafts))

    def after_schedule(self, scheduled: Scheduled) -> None:
        # Holding just the draft that is in flight, a request has nothing left to schedule.
        for name in scheduled.num_scheduled_tokens if hasattr(self._scheduler, _IS_STAGED) else ():
            draft = scheduled.scheduled_spec_decode_tokens.get(name, ())
            self._scheduler.requests[name].spec_token_ids = list(draft)


def _ask_for_no_drafts(call: Call[EngineCore]) -> object:
    """Asking the last stage for them would wait for the pipeline to drain."""
    return None if hasattr(call.instance.scheduler, _IS_STAGED) else call.proceed()


_POST_STEP = "vllm.v1.engine.core:EngineCore.post_step"

PATCH = Patch(
    name="pipeline-v1",
    gives="pipeline stages on the V1 runner, which relay states and test drafts",
    without_it=Harm.WRONG_ANSWERS,
    needed_by=has_stages,
    gap=V1_TAKES_STAGES,
    hooks=(
        HEAD_CONFIGURED.on(_put_head_on_one_stage),
        around(f"{V1_RUNNER}.load_model", _load_stage),
        TARGET_BUILT.on(_attach_relay),
        Wrap(
            f"{V1_RUNNER}._update_states", _keep_track_of_drafts, parameters=("scheduler_output",)
        ),
        moved(
            "0.11.1",
            V1_SAMPLES_APART,
            Wrap(f"{V1_RUNNER}.execute_model", _send_drafts_with_tokens),
            Wrap(f"{V1_RUNNER}.sample_tokens", _send_drafts_with_tokens),
        ),
        SCHEDULER_STARTED.on(_DraftsInFlight),
        Variant(
            Gap(">=0.10.2", Defines(_POST_STEP)),
            Wrap(_POST_STEP, _ask_for_no_drafts),
            OnInstance(f"{V1_RUNNER}.take_draft_token_ids"),
        ),
    ),
    is_feature=True,
    upstream=V2_RELAY_CHANGE,
)
