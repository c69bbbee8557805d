"""EAGLE with pipeline stages on the V1 runner, which no release has.

Its earlier stages expect a drafter that only the last one has, and lose count of a request's tokens
once a draft is accepted. Its engine hands drafts to the scheduler while their batch is in flight.
Nothing here acts unless vLLM's own runner loads the model: vllm-ascend's has its own way.
"""

from contextvars import ContextVar
from typing import Any

from eagle_patch import EaglePatchError
from eagle_patch.patches import manifest
from eagle_patch.patches.launch import Launch, has_stages
from eagle_patch.patches.loading import before_target_weights
from eagle_patch.patches.pipeline import V2_RELAYS_FROM, v2_relays
from eagle_patch.patches.preflight import CONFIGURE
from eagle_patch.patches.v1_proposer import RUNNER
from eagle_patch.patching.hooks import Wrap, argument, resolve
from eagle_patch.patching.install import Install
from eagle_patch.patching.patch import Patch
from eagle_patch.targets import relay
from eagle_patch.targets.anatomy import layers_of, part, stage_range
from eagle_patch.targets.families import how_to_register
from eagle_patch.targets.interface import equip

_SCHEDULER = "vllm.v1.core.sched.scheduler:Scheduler"
#: Set on a runner or a scheduler once this patch has taken charge of it.
_IN_CHARGE = "_eagle_patch_stages"
_loading: ContextVar[bool] = ContextVar("loading", default=False)


def _draft_on_one_stage(wrapped: Any, config: Any, args: Any, kwargs: Any) -> Any:
    result = wrapped(*args, **kwargs)
    if manifest.read(config):
        config.draft_parallel_config.pipeline_parallel_size = 1
    return result


def _load_model(wrapped: Any, runner: Any, args: Any, kwargs: Any) -> Any:
    launch = manifest.launch_of(runner.vllm_config)
    if not (launch and has_stages(launch)):
        return wrapped(*args, **kwargs)
    if launch.family is None:
        raise EaglePatchError(how_to_register(launch.target.architectures))
    token = _loading.set(True)
    try:
        result = wrapped(*args, **kwargs)
    finally:
        _loading.reset(token)
    setattr(runner, _IN_CHARGE, True)
    if not hasattr(runner, "drafter"):
        runner.speculative_config = None  # only the runner's own reference
    elif not (launch.draft.has("embed_tokens.weight") or runner.drafter.model.has_own_embed_tokens):
        runner.drafter.model.model.embed_tokens = part(runner.get_model(), launch.family.embedding)
    return result


def _attach_relay(model: Any, launch: Launch, vllm_config: Any) -> None:
    if _loading.get() and launch.family and launch.aux_ids:
        equip(model, launch.family)
        local = stage_range(layers_of(model, launch.family))
        relay.attach(model, relay.WholeRelay(model, launch.aux_ids, local))
        model.set_aux_hidden_state_layers(launch.aux_ids)  # the runner does only on the last stage


def _update_states(wrapped: Any, runner: Any, args: Any, kwargs: Any) -> Any:
    if not hasattr(runner, _IN_CHARGE):
        return wrapped(*args, **kwargs)
    scheduled = argument("scheduler_output", wrapped, args, kwargs)
    if not hasattr(runner, "drafter"):
        _record_accepted(runner.requests, scheduled.scheduled_cached_reqs)
    result = wrapped(*args, **kwargs)
    batch = runner.input_batch
    for request_id, draft in scheduled.scheduled_spec_decode_tokens.items():
        runner.requests[request_id].tested_draft = list(draft)
        # Older runners leave the draft out for a request that sat out the batch before.
        row = batch.req_id_to_index[request_id]
        start = batch.num_tokens_no_spec[row]
        batch.token_ids_cpu[row, start : start + len(draft)] = draft
        batch.spec_token_ids[row][:] = draft
    return result


def _record_accepted(requests: Any, cached: Any) -> None:
    """An earlier stage is sent only the newest token. Those before it were its last draft's."""
    for request_id, computed in zip(cached.req_ids, cached.num_computed_tokens, strict=True):
        request = requests[request_id]
        draft = vars(request).pop("tested_draft", [])
        request.output_token_ids.extend(draft[: max(computed - request.num_tokens, 0)])


def _sample_tokens(wrapped: Any, runner: Any, args: Any, kwargs: Any) -> Any:
    """Send the drafts with the tokens that they follow."""
    output = wrapped(*args, **kwargs)
    if hasattr(runner, _IN_CHARGE) and hasattr(runner, "drafter") and output is not None:
        vars(runner).pop("take_draft_token_ids", None)
        taken = runner.take_draft_token_ids()
        output.drafts = (
            dict(zip(taken.req_ids, taken.draft_token_ids, strict=False)) if taken else {}
        )
        runner.take_draft_token_ids = lambda: None
    return output


def _update_from_output(wrapped: Any, scheduler: Any, args: Any, kwargs: Any) -> Any:
    result = wrapped(*args, **kwargs)
    output = argument("model_runner_output", wrapped, args, kwargs)
    if hasattr(output, "drafts"):
        setattr(scheduler, _IN_CHARGE, True)
        # Not for a request in the middle of its prompt, or one that was pre-empted meanwhile.
        running = {request.request_id for request in scheduler.running}
        sampled = zip(output.req_ids, map(len, output.sampled_token_ids), strict=True)
        ids = [request_id for request_id, count in sampled if count and request_id in running]
        drafts = [output.drafts.get(request_id, []) for request_id in ids]
        scheduler.update_draft_token_ids(resolve("vllm.v1.outputs:DraftTokenIds")(ids, drafts))
    return result


def _schedule(wrapped: Any, scheduler: Any, args: Any, kwargs: Any) -> Any:
    scheduled = wrapped(*args, **kwargs)
    if hasattr(scheduler, _IN_CHARGE):
        # Holding just the draft that is in flight, a request has nothing left to schedule.
        for request_id in scheduled.num_scheduled_tokens:
            draft = scheduled.scheduled_spec_decode_tokens.get(request_id, ())
            scheduler.requests[request_id].spec_token_ids = list(draft)
    return scheduled


def _post_step(wrapped: Any, core: Any, args: Any, kwargs: Any) -> Any:
    """Asking the last stage for drafts would wait for the pipeline to drain."""
    return None if hasattr(core.scheduler, _IN_CHARGE) else wrapped(*args, **kwargs)


def _samples_apart() -> bool:
    return "def sample_tokens" in Install.find().source(RUNNER.partition(":")[0])


def _patch(name: str, gives: str, *hooks: Wrap) -> Patch:
    """One for each kind of process, since a patch waits for all its modules."""
    return Patch(
        name=f"pipeline-v1-{name}",
        gives=f"pipeline stages on the V1 runner: {gives}",
        hooks=hooks,
        needed_by=has_stages,
        since="0.11.1",
        until=V2_RELAYS_FROM,
        has_gap=lambda: not v2_relays(),
        fits=_samples_apart,
    )


PATCHES = (
    _patch("config", "a draft that lives on one stage", Wrap(CONFIGURE, _draft_on_one_stage)),
    _patch(
        "runner",
        "earlier stages that relay states and test drafts",
        Wrap(f"{RUNNER}.load_model", _load_model),
        before_target_weights(_attach_relay),
        Wrap(f"{RUNNER}._update_states", _update_states, parameters=("scheduler_output",)),
        Wrap(f"{RUNNER}.sample_tokens", _sample_tokens),
    ),
    _patch(
        "scheduler",
        "drafts scheduled only once their batch has left the pipeline",
        Wrap(
            f"{_SCHEDULER}.update_from_output",
            _update_from_output,
            parameters=("model_runner_output",),
        ),
        Wrap(f"{_SCHEDULER}.schedule", _schedule),
        Wrap("vllm.v1.engine.core:EngineCore.post_step", _post_step),
    ),
)
