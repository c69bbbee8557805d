"""With ``VLLM_ENABLE_V1_MULTIPROCESSING=0``, drafts are computed and then never scheduled."""

from eagle_patch.core import Call, Contains, Defines, Gap, Harm, Hook, Shape
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.upstream import pull
from eagle_patch.seams.planned import around, in_engine_core
from eagle_patch.seams.views import EngineClient

_POST_STEP = "vllm.v1.engine.core_client:EngineCore.post_step"
_GET_OUTPUT = "vllm.v1.engine.core_client:InprocClient.get_output"


def _hand_over_drafts(plan: Plan, call: Call[EngineClient]) -> object:
    outputs = call.proceed()
    # If no model ran, there are no drafts to hand over and this does nothing.
    call.instance.engine_core.post_step(model_executed=True)
    return outputs


PATCH = Patch(
    name="in-process-drafts",
    gives="speculation with VLLM_ENABLE_V1_MULTIPROCESSING=0",
    without_it=Harm.FEWER_DRAFTS,
    gap=Gap(
        ">=0.10.2,<0.14.0",
        Shape(Defines(_POST_STEP))
        & (
            Contains(_GET_OUTPUT, "self.engine_core.step_fn")
            | Contains(_GET_OUTPUT, "self.engine_core.step")
        ),
        fix=Contains(_GET_OUTPUT, "self.engine_core.post_step"),
    ),
    hooks=(
        Hook(_POST_STEP),
        around(_GET_OUTPUT, _hand_over_drafts, find_plan=in_engine_core),
    ),
    upstream=pull(30319),
)
