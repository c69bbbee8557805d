"""Each model runner by request. The other cases run on the one that vLLM picks for their model."""

from support.capabilities import capability
from support.draft_cases import qwen2_eagle
from support.target_cases import attentive

V1 = {"until": "0.34.0", "env": {"VLLM_USE_V2_MODEL_RUNNER": "0"}}
# The first V2 runners can speculate only with asynchronous scheduling.
V2 = {"since": "0.12.0", "env": {"VLLM_USE_V2_MODEL_RUNNER": "1"}, "async_scheduling": True}

capability("v1-runner-qwen2-moe", **V1)(lambda workshop: attentive(workshop, "qwen2_moe"))
capability("v2-runner-qwen2-moe", **V2)(lambda workshop: attentive(workshop, "qwen2_moe"))
capability("v2-runner-deepseek", **V2)(lambda workshop: attentive(workshop, "deepseek_v3"))
capability("v2-runner-qwen2-eagle1", **V2)(lambda workshop: qwen2_eagle(workshop, steps=3))
