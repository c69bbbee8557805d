"""The model runners set up attention and graphs."""

from eagle_patch.seams.planned import SharedMethod
from eagle_patch.seams.views import Runner

V1_RUNNER = "vllm.v1.worker.gpu_model_runner:GPUModelRunner"
V2_RUNNER = "vllm.v1.worker.gpu.model_runner:GPUModelRunner"

V1_CHOOSING_GRAPHS: SharedMethod[Runner] = SharedMethod(
    f"{V1_RUNNER}._check_and_update_cudagraph_mode"
)
V2_SETTING_UP_CACHE: SharedMethod[Runner] = SharedMethod(f"{V2_RUNNER}.initialize_kv_cache")
