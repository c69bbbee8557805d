"""EAGLE with pipeline stages: what both runners need, and the relay on the V2 runner."""

import functools
from types import SimpleNamespace
from typing import Any

import wrapt

from eagle_patch import EaglePatchError
from eagle_patch.patches import manifest
from eagle_patch.patches.launch import Launch, has_stages
from eagle_patch.patches.loading import LOAD_MODEL, MODELS, before_target_weights
from eagle_patch.patches.process import REGISTRY
from eagle_patch.patching.hooks import Hook, Wrap, argument, resolve
from eagle_patch.patching.install import Install
from eagle_patch.patching.patch import Patch
from eagle_patch.targets import relay
from eagle_patch.targets.anatomy import decoder_of, layers_of, runs_on_transformers, stage_range
from eagle_patch.targets.interface import equip, is_equipped

_MIXIN = f"{MODELS}.interfaces:EagleModelMixin"
#: The first release whose V2 runner sends drafts to the earlier stages.
V2_RELAYS_FROM = "0.30.0"


def v2_relays() -> bool:
    return "pack_local_aux_hidden_states" in Install.find().source(f"{MODELS}.interfaces")


def on_v2(vllm_config: Any) -> bool:
    from vllm import envs

    if not REGISTRY.install.has_module("vllm.v1.worker.gpu_model_runner"):
        return True
    requested = getattr(envs, "VLLM_USE_V2_MODEL_RUNNER", False)
    return bool(getattr(vllm_config, "use_v2_model_runner", requested))


def _settle_scheduling(wrapped: Any, vllm_config: Any, args: Any, kwargs: Any) -> Any:
    launch = manifest.launch_of(vllm_config)
    if not (launch and has_stages(launch)):
        return wrapped(*args, **kwargs)
    scheduler = vllm_config.scheduler_config
    if not v2_relays() and not scheduler.async_scheduling:
        scheduler.async_scheduling = False  # None would leave the choice to vLLM
    result = wrapped(*args, **kwargs)
    if on_v2(vllm_config) != v2_relays():
        runner, value = ("V2", 1) if v2_relays() else ("V1", 0)
        way_out = f"the {runner} model runner. Set VLLM_USE_V2_MODEL_RUNNER={value}"
    elif bool(scheduler.async_scheduling) != v2_relays():
        state, flag = ("on", "--") if v2_relays() else ("off", "--no-")
        way_out = f"asynchronous scheduling {state}. Pass {flag}async-scheduling"
    else:
        return result
    raise EaglePatchError(
        f"On {REGISTRY.install}, EAGLE with pipeline stages needs {way_out}, or use one stage."
    )


SCHEDULING = Patch(
    name="pipeline-scheduling",
    gives="a clear stop for pipeline stages on a runner or scheduler that would hang",
    hooks=(Wrap("vllm.config:VllmConfig.__post_init__", _settle_scheduling),),
    needed_by=has_stages,
)


def _embed_on_last_stage(model: Any, launch: Launch, vllm_config: Any) -> None:
    from vllm.distributed import get_pp_group

    wanted = has_stages(launch) and not launch.draft.has("embed_tokens.weight")
    if wanted and launch.family and get_pp_group().is_last_rank and not runs_on_transformers(model):
        relay.provide_embedding(model, launch.family, vllm_config)


def _number_draft_layers(wrapped: Any, loader: Any, args: Any, kwargs: Any) -> Any:
    vllm_config = argument("vllm_config", wrapped, args, kwargs)
    launch, target = manifest.launch_of(vllm_config), vllm_config.model_config
    is_target = argument("model_config", wrapped, args, kwargs) is target
    if is_target or not (launch and has_stages(launch)):
        return wrapped(*args, **kwargs)
    # Older drafts number their layers on from this stage's count, into the target's own numbers.
    total = launch.target.num_layers
    with wrapt.scoped_function_wrapper(type(target), "get_num_layers", lambda *call: total):
        return wrapped(*args, **kwargs)


DRAFT = Patch(
    name="pipeline-draft",
    gives="an embedding, and layer numbers of its own, for the draft on the last stage",
    hooks=(
        before_target_weights(_embed_on_last_stage),
        Wrap(LOAD_MODEL, _number_draft_layers, parameters=("vllm_config", "model_config")),
    ),
    needed_by=has_stages,
)


@functools.cache
def _stage_class() -> Any:
    mixin = resolve(_MIXIN)

    class Stage(mixin):  # type: ignore[misc,valid-type]
        """Stands in for the decoder, so that the runner reserves slots and passes states on."""

        supports_aux_hidden_states_over_pp = True

        def __init__(self, launch: Launch, local: range) -> None:
            self.start_layer, self.end_layer = local.start, local.stop
            self.config = SimpleNamespace(hidden_size=launch.target.hidden_size)
            self._set_aux_hidden_state_layers(launch.aux_ids)

        def outgoing(self, received: Any, own: list[Any]) -> Any:
            return self.pack_local_aux_hidden_states(own)

        def earlier(self, received: Any) -> Any:
            # From 0.35 the runner adds them itself, and this gives none.
            return self.collect_remote_aux_hidden_states(received)

    return Stage


def _attach_stage(model: Any, launch: Launch, vllm_config: Any) -> None:
    family = launch.family
    if not (family and launch.aux_ids and has_stages(launch)) or runs_on_transformers(model):
        return
    relays = getattr(decoder_of(model, family), "supports_aux_hidden_states_over_pp", False)
    if is_equipped(model) or not relays:
        equip(model, family)
        relay.attach(model, _stage_class()(launch, stage_range(layers_of(model, family))))


def _find_stage(wrapped: Any, instance: Any, args: Any, kwargs: Any) -> Any:
    model = argument("model", wrapped, args, kwargs)
    return relay.attached(model) or wrapped(*args, **kwargs)


def _relay(finder: str, since: str, until: str | None) -> Patch:
    """``finder`` is the function by which the runner gets from a model to its decoder."""
    module, _, name = finder.partition(":")
    return Patch(
        name=f"pipeline-relay-{since.removesuffix('.0')}",
        gives="EAGLE-3 with pipeline stages for every family, on the V2 runner",
        hooks=(
            Hook(f"{_MIXIN}.pack_local_aux_hidden_states"),
            Hook(f"{_MIXIN}.collect_remote_aux_hidden_states"),
            Wrap(finder, _find_stage, parameters=("model",)),
            before_target_weights(_attach_stage),
        ),
        needed_by=lambda launch: has_stages(launch) and bool(launch.aux_ids),
        since=since,
        until=until,
        fits=lambda: v2_relays() and hasattr(resolve(module), name),
    )


RELAYS = (
    _relay(
        "vllm.v1.worker.gpu.spec_decode.eagle.eagle3_utils:_inner_decoder", V2_RELAYS_FROM, "0.35.0"
    ),
    _relay(f"{MODELS}.interfaces:_get_decoder_holder", "0.35.0", None),
)
