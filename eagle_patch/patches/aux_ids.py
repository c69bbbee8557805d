"""Runners that do not ask the draft's config which states it takes.

vLLM's own ask from 0.11.1. vllm-ascend's go on taking the model's default for longer.
"""

from typing import Any

from eagle_patch.patches import manifest
from eagle_patch.patches.launch import Launch
from eagle_patch.patches.loading import LOAD_MODEL
from eagle_patch.patches.v1_proposer import PROPOSER
from eagle_patch.patching.hooks import Wrap, argument, mentions, resolve
from eagle_patch.patching.patch import Patch
from eagle_patch.targets.interface import GETTERS


def _make_ids_the_default(wrapped: Any, loader: Any, args: Any, kwargs: Any) -> Any:
    model = wrapped(*args, **kwargs)
    launch = manifest.launch_of(argument("vllm_config", wrapped, args, kwargs))
    if launch and launch.aux and launch.aux.source:
        for getter in GETTERS:
            vars(model)[getter] = lambda: launch.aux_ids
    return model


FROM_CONFIG = Patch(
    name="aux-ids",
    gives="the aux layers that the draft's config names, whichever runner asks",
    hooks=(Wrap(LOAD_MODEL, _make_ids_the_default, parameters=("vllm_config",)),),
    needed_by=lambda launch: bool(launch.aux_ids and launch.aux.source),
)


def _takes_no_aux(launch: Launch) -> bool:
    return launch.aux is not None and not launch.aux.ids


def _feed_final_state(wrapped: Any, proposer: Any, args: Any, kwargs: Any) -> Any:
    result = wrapped(*args, **kwargs)
    if (launch := manifest.launch_of(proposer.vllm_config)) and _takes_no_aux(launch):
        proposer.runner.use_aux_hidden_state_outputs = False
        proposer.model.combine_hidden_states = lambda hidden_states: hidden_states
    return result


NO_AUX = Patch(
    name="no-aux-states",
    gives="EAGLE-3 heads with use_aux_hidden_state: false",
    hooks=(Wrap(f"{PROPOSER}.load_model", _feed_final_state),),
    needed_by=_takes_no_aux,
    until="0.12.0",
    has_gap=lambda: not any("use_aux_hidden_state" in name for name in dir(resolve(PROPOSER))),
)


_V2_INIT = "vllm.v1.worker.gpu.model_runner:GPUModelRunner.__init__"


def _expect_no_states(wrapped: Any, runner: Any, args: Any, kwargs: Any) -> None:
    wrapped(*args, **kwargs)
    if (launch := manifest.launch_of(runner.vllm_config)) and _takes_no_aux(launch):
        runner.use_aux_hidden_state_outputs = False


NO_AUX_V2 = Patch(
    name="no-aux-states-v2",
    gives="the same on the V2 runner",
    hooks=(Wrap(_V2_INIT, _expect_no_states),),
    needed_by=_takes_no_aux,
    since="0.17.0",
    until="0.33.0",
    has_gap=lambda: mentions(_V2_INIT, "use_aux_hidden_state_outputs = True"),
)
