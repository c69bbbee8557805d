"""Runners that do not ask the draft's config which states it takes.

vLLM's own ask from 0.11.1. vllm-ascend's go on taking the model's default for longer.
"""

from eagle_patch.launch.facts import Launch
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.upstream import fixed_file, pull
from eagle_patch.patching.call import Call
from eagle_patch.patching.probes import Contains, Defines, Probe
from eagle_patch.seams.drafting import DRAFTER_LOADED, PROPOSER
from eagle_patch.seams.loading import TARGET_LOADED
from eagle_patch.seams.planned import around, in_argument
from eagle_patch.seams.runners import V1_RUNNER, V2_RUNNER
from eagle_patch.seams.views import Module, Proposer, Runner
from eagle_patch.targets.interface import GETTERS


def _make_ids_the_default(plan: Plan, model: Module) -> None:
    vars(model).update(dict.fromkeys(GETTERS, lambda: plan.launch.aux_ids))


FROM_CONFIG = Patch(
    name="aux-ids",
    gives="the aux layers that the draft's config names, whichever runner asks",
    hooks=(TARGET_LOADED.on(_make_ids_the_default),),
    needed_by=lambda launch: bool(launch.aux and launch.aux.ids and launch.aux.source),
    upstream=pull(25961),
)


def _takes_no_aux(launch: Launch) -> bool:
    return launch.aux is not None and not launch.aux.ids


def _feed_final_state(plan: Plan, proposer: Proposer, target: Module) -> None:
    proposer.runner.use_aux_hidden_state_outputs = False
    proposer.model.combine_hidden_states = lambda hidden_states: hidden_states


_ALWAYS_ASKS = "self.use_aux_hidden_state_outputs = True"

NO_AUX = Patch(
    name="no-aux-states",
    gives="EAGLE-3 heads with use_aux_hidden_state: false",
    hooks=(DRAFTER_LOADED.on(_feed_final_state),),
    needed_by=_takes_no_aux,
    until="0.12.0",
    probe=Probe(
        problem=Contains(f"{V1_RUNNER}.__init__", _ALWAYS_ASKS),
        fix=Defines(f"{PROPOSER}._get_eagle3_use_aux_hidden_state_from_config"),
    ),
    upstream=pull(27688),
)


def _expect_no_states(plan: Plan, call: Call[Runner]) -> None:
    call.proceed()
    call.instance.use_aux_hidden_state_outputs = False


_V2_INIT = f"{V2_RUNNER}.__init__"

NO_AUX_V2 = Patch(
    name="no-aux-states-v2",
    gives="EAGLE-3 heads with use_aux_hidden_state: false, on the V2 runner",
    hooks=(
        around(_V2_INIT, _expect_no_states, parameters=("vllm_config",), find_plan=in_argument),
    ),
    needed_by=_takes_no_aux,
    since="0.17.0",
    until="0.33.0",
    probe=Probe(
        problem=Contains(_V2_INIT, _ALWAYS_ASKS),
        fix=Contains(_V2_INIT, "self.use_aux_hidden_state_outputs = ...")
        & ~Contains(_V2_INIT, _ALWAYS_ASKS),
    ),
    fits=Contains(_V2_INIT, "self.use_aux_hidden_state_outputs"),
    upstream=fixed_file("0.33.0", "v1/worker/gpu/model_runner.py"),
)
