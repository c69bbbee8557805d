"""vLLM's two model runners, and how to tell which one a launch has."""

from typing import Literal

from eagle_patch.core import Defines, Install, OnInstance
from eagle_patch.launch import Plan
from eagle_patch.seams.planned import SharedMethod
from eagle_patch.seams.views import Runner, VllmConfig

V1_RUNNER = "vllm.v1.worker.gpu_model_runner:GPUModelRunner"
V2_RUNNER = "vllm.v1.worker.gpu.model_runner:GPUModelRunner"
V2_PACKAGE = "vllm.v1.worker.gpu."
HAS_V1 = Defines(V1_RUNNER)
V1_EXECUTE, V2_EXECUTE = (OnInstance(f"{x}.execute_model") for x in (V1_RUNNER, V2_RUNNER))
V1_UPDATE_STATES = OnInstance(f"{V1_RUNNER}._update_states")
V1_PREPARE_INPUTS = OnInstance(f"{V1_RUNNER}._prepare_inputs", parameters=("scheduler_output",))
#: From 0.11.1 it is the second half of a step, in which the head runs.
V1_SAMPLE_TOKENS = OnInstance(f"{V1_RUNNER}.sample_tokens")
V1_GATHER_PICTURES = OnInstance(
    f"{V1_RUNNER}._gather_mm_embeddings", parameters=("shift_computed_tokens",)
)
#: The classes that are the V1 runner, by name. A platform adds its copy, if that has another.
V1_NAMES = {"GPUModelRunner"}
Kind = Literal["v1", "v2", "own"]

V1_CHOOSING_GRAPHS: SharedMethod[Runner] = SharedMethod(
    f"{V1_RUNNER}._check_and_update_cudagraph_mode"
)
V2_SETTING_UP_CACHE: SharedMethod[Runner] = SharedMethod(f"{V2_RUNNER}.initialize_kv_cache")


def kind_of(runner: object) -> Kind:
    bases = type(runner).__mro__
    if any(base.__module__.startswith(V2_PACKAGE) for base in bases):
        return "v2"
    return "v1" if any(base.__name__ in V1_NAMES for base in bases) else "own"


def is_on_v2(plan: Plan, config: VllmConfig) -> bool:
    """For the processes that have no runner."""
    if not Install.find().code.has_module(V1_RUNNER.partition(":")[0]):
        return True
    return bool(getattr(config, "use_v2_model_runner", plan.launch.requests_v2_runner))
