"""Old runners always capture the model's default layers, whatever the draft's config says."""

from typing import Any

from eagle_patch.patches import manifest
from eagle_patch.patches.preflight import LOAD_MODEL
from eagle_patch.patches.v1_proposer import PROPOSER
from eagle_patch.patching.hooks import Wrap, argument, mentions
from eagle_patch.patching.install import Install
from eagle_patch.patching.patch import Patch


def _make_ids_the_default(wrapped: Any, loader: Any, args: Any, kwargs: Any) -> Any:
    model = wrapped(*args, **kwargs)
    launch = manifest.launch_of(argument("vllm_config", wrapped, args, kwargs))
    if launch and launch.aux and launch.aux.source:
        model.get_eagle3_aux_hidden_state_layers = lambda: launch.aux_ids
    return model


def _runner_ignores_ids() -> bool:
    runner = Install.find().source("vllm.v1.worker.gpu_model_runner")
    return bool(runner) and "eagle_aux_hidden_state_layer_ids" not in runner


FROM_CONFIG = Patch(
    name="aux-ids",
    gives="the aux layers that the draft's config names, in place of the default",
    hooks=(Wrap(LOAD_MODEL, _make_ids_the_default, parameters=("vllm_config",)),),
    needed_by=lambda launch: bool(launch.aux_ids and launch.aux.source),
    until="0.11.1",
    has_gap=_runner_ignores_ids,
)


def _feed_final_state(wrapped: Any, proposer: Any, args: Any, kwargs: Any) -> Any:
    result = wrapped(*args, **kwargs)
    launch = manifest.launch_of(proposer.vllm_config)
    if launch and launch.aux and not launch.aux.ids:
        proposer.runner.use_aux_hidden_state_outputs = False
        proposer.model.combine_hidden_states = lambda hidden_states: hidden_states
    return result


NO_AUX = Patch(
    name="no-aux-states",
    gives="EAGLE-3 heads with use_aux_hidden_state: false",
    hooks=(Wrap(f"{PROPOSER}.load_model", _feed_final_state),),
    needed_by=lambda launch: launch.aux is not None and not launch.aux_ids,
    until="0.12.0",
    has_gap=lambda: not mentions(f"{PROPOSER}.__init__", "use_aux_hidden_state"),
)
