"""The V2 runner relays aux states between stages, but only for the models that vLLM has adapted."""

import functools
from types import SimpleNamespace

from eagle_patch.core import Call, Defines, Gap, Harm, Hook, Wrap, moved, resolve
from eagle_patch.launch import Launch, Patch, Plan
from eagle_patch.launch.facts import has_stages
from eagle_patch.patches.pipeline.common import MIXIN, V2_RELAY_CHANGE, V2_RELAYS, V2_RELAYS_FROM
from eagle_patch.seams.loading import MODELS, TARGET_BUILT
from eagle_patch.seams.views import Module, VllmConfig
from eagle_patch.targets import relay
from eagle_patch.targets.interface import equip, is_equipped
from eagle_patch.targets.model_parts import decoder_of, layers_of, runs_on_transformers, stage_range


@functools.cache
def _stage_class() -> type:
    mixin = resolve(MIXIN)

    class Stage(mixin):  # type: ignore[misc,valid-type]
        """Stands in for the decoder, so that the runner reserves slots and passes states on."""

        supports_aux_hidden_states_over_pp = True

        def __init__(self, launch: Launch, local: range) -> None:
            self.start_layer, self.end_layer = local.start, local.stop
            self.config = SimpleNamespace(hidden_size=launch.target.hidden_size)
            self._set_aux_hidden_state_layers(launch.aux_ids)

        def outgoing(self, received: object, own: list[object]) -> object:
            return self.pack_local_aux_hidden_states(own)

        def earlier(self, received: object) -> object:
            # From 0.35 the runner adds them itself, and this gives none.
            return self.collect_remote_aux_hidden_states(received)

    return Stage


def _attach_stage(plan: Plan, model: Module, config: VllmConfig) -> None:
    family = plan.launch.family_in(model)
    if not family or runs_on_transformers(model):
        return
    relays = getattr(decoder_of(model, family), "supports_aux_hidden_states_over_pp", False)
    if is_equipped(model) or not relays:
        equip(model, family)
        relay.attach(model, _stage_class()(plan.launch, stage_range(layers_of(model, family))))


def _find_stage(call: Call[None]) -> object:
    return relay.attached(call["model"]) or call.proceed()


#: The function by which the runner gets from a model to its decoder.
_OLD_FINDER = "vllm.v1.worker.gpu.spec_decode.eagle.eagle3_utils:_inner_decoder"
_FINDER = f"{MODELS}.interfaces:_get_decoder_holder"

PATCH = Patch(
    name="pipeline-relay",
    gives="EAGLE-3 with pipeline stages for every family, on the V2 runner",
    without_it=Harm.CRASH,
    needed_by=lambda launch: has_stages(launch) and bool(launch.aux_ids),
    gap=Gap(f">={V2_RELAYS_FROM}", V2_RELAYS),
    hooks=(
        Hook(f"{MIXIN}.pack_local_aux_hidden_states"),
        Hook(f"{MIXIN}.collect_remote_aux_hidden_states"),
        moved(
            "0.35.0",
            Defines(_FINDER),
            *(Wrap(x, _find_stage, parameters=("model",)) for x in (_OLD_FINDER, _FINDER)),
        ),
        TARGET_BUILT.on(_attach_stage),
    ),
    upstream=V2_RELAY_CHANGE,
)
