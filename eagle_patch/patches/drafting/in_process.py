"""With ``VLLM_ENABLE_V1_MULTIPROCESSING=0``, drafts are computed and then never scheduled."""

from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.upstream import pull
from eagle_patch.patching.call import Call
from eagle_patch.patching.hooks import Hook
from eagle_patch.patching.probes import Contains, Defines, Probe
from eagle_patch.seams.planned import around_any_launch, in_engine_core
from eagle_patch.seams.views import EngineClient

_POST_STEP = "vllm.v1.engine.core_client:EngineCore.post_step"
_GET_OUTPUT = "vllm.v1.engine.core_client:InprocClient.get_output"


def _hand_over_drafts(plan: Plan | None, call: Call[EngineClient]) -> object:
    outputs = call.proceed()
    # For any plan, because a program can also ask for this client without the variable.
    if plan:
        # If no model ran, there are no drafts to hand over and this does nothing.
        call.instance.engine_core.post_step(model_executed=True)
    return outputs


PATCH = Patch(
    name="in-process-drafts",
    gives="speculation with VLLM_ENABLE_V1_MULTIPROCESSING=0",
    hooks=(
        Hook(_POST_STEP),
        around_any_launch(_GET_OUTPUT, _hand_over_drafts, find_plan=in_engine_core),
    ),
    needed_by=lambda launch: launch.runs_in_process,
    since="0.10.2",
    until="0.14.0",
    probe=Probe(
        problem=Contains(_GET_OUTPUT, "self.engine_core.step_fn")
        | Contains(_GET_OUTPUT, "self.engine_core.step"),
        fix=Contains(_GET_OUTPUT, "self.engine_core.post_step"),
    ),
    fits=Defines(_POST_STEP),
    upstream=pull(30319),
)
