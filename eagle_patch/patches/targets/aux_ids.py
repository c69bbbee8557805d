"""Runners that do not ask the head's config which states it takes.

vLLM's own ask from 0.11.1. vllm-ascend's go on taking the model's default for longer.
"""

from eagle_patch.core import Contains, Defines, Gap, Harm, OnInstance, Variant
from eagle_patch.launch import Launch, Patch, Plan
from eagle_patch.patches.upstream import pull
from eagle_patch.seams.drafting import DRAFTER_LOADED, PROPOSER
from eagle_patch.seams.loading import LLAMA_HEAD, TARGET_LOADED
from eagle_patch.seams.runners import V1_RUNNER, V2_RUNNER
from eagle_patch.seams.views import Module, Proposer, Runner
from eagle_patch.seams.worker import V2_RUNNER_BUILT
from eagle_patch.targets.interface import GETTERS


def _make_ids_the_default(plan: Plan, model: Module) -> None:
    vars(model).update(dict.fromkeys(GETTERS, lambda: plan.launch.aux_ids))


FROM_CONFIG = Patch(
    name="aux-ids",
    gives="the aux layers that the head's config names, whichever runner asks",
    without_it=Harm.FEWER_DRAFTS,
    needed_by=lambda launch: bool(launch.aux and launch.aux.ids and launch.aux.source),
    hooks=(TARGET_LOADED.on(_make_ids_the_default),),
    upstream=pull(25961),
)


_COMBINE = OnInstance(f"{LLAMA_HEAD}.combine_hidden_states")


def takes_no_aux(launch: Launch) -> bool:
    return launch.method.is_eagle and launch.aux is not None and not launch.aux.ids


def _feed_final_state(plan: Plan, proposer: Proposer, target: Module) -> None:
    proposer.runner.use_aux_hidden_state_outputs = False
    _COMBINE.wrap(proposer.model, lambda call: call.args[0])


def _expect_no_states(plan: Plan, runner: Runner) -> None:
    runner.use_aux_hidden_state_outputs = False


_ALWAYS_ASKS, _V2_INIT = "self.use_aux_hidden_state_outputs = True", f"{V2_RUNNER}.__init__"
_ON_V1 = Gap(
    "<0.12.0",
    Contains(f"{V1_RUNNER}.__init__", _ALWAYS_ASKS),
    fix=Defines(f"{PROPOSER}._get_eagle3_use_aux_hidden_state_from_config"),
)

NO_AUX = Patch(
    name="no-aux-states",
    gives="EAGLE-3 heads with use_aux_hidden_state: false",
    without_it=Harm.CRASH,
    needed_by=takes_no_aux,
    hooks=(
        Variant(_ON_V1, DRAFTER_LOADED.on(_feed_final_state), _COMBINE),
        Variant(
            Gap(">=0.17.0,<0.33.0", Contains(_V2_INIT, _ALWAYS_ASKS)),
            V2_RUNNER_BUILT.on(_expect_no_states),
        ),
    ),
    upstream=pull(27688),
)
