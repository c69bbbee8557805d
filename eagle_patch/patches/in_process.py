"""With ``VLLM_ENABLE_V1_MULTIPROCESSING=0``, drafts are computed and then never scheduled."""

import os
from typing import Any

from eagle_patch.patches import manifest
from eagle_patch.patching.hooks import Hook, Wrap, mentions, resolve
from eagle_patch.patching.patch import Patch

_CLIENT = "vllm.v1.engine.core_client"
_GET_OUTPUT = f"{_CLIENT}:InprocClient.get_output"


def _get_output(wrapped: Any, client: Any, args: Any, kwargs: Any) -> Any:
    outputs = wrapped(*args, **kwargs)
    if manifest.launch_of(client.engine_core.vllm_config):
        # If no model ran, there are no drafts to hand over and this does nothing.
        client.engine_core.post_step(model_executed=True)
    return outputs


PATCH = Patch(
    name="in-process-drafts",
    gives="speculation with VLLM_ENABLE_V1_MULTIPROCESSING=0",
    hooks=(Hook(f"{_CLIENT}:EngineCore.post_step"), Wrap(_GET_OUTPUT, _get_output)),
    needed_by=lambda launch: os.environ.get("VLLM_ENABLE_V1_MULTIPROCESSING") == "0",
    since="0.10.2",
    until="0.14.0",
    has_gap=lambda: not mentions(_GET_OUTPUT, "post_step"),
    fits=lambda: hasattr(resolve(f"{_CLIENT}:EngineCore"), "post_step"),
)
