"""Imported once by the process that launches are forked from: the slow part of starting vLLM."""

import gc
import importlib
import os
from contextlib import suppress

# A launch that wants the patches asks for them itself.
os.environ["EAGLE_PATCH"] = "0"
# This process shares the caller's terminal. Each launch has a log of its own.
for _stream in (1, 2):
    os.dup2(os.open(os.devnull, os.O_WRONLY), _stream)

_MODULES = (
    "vllm.entrypoints.llm",
    "vllm.entrypoints.common.cli_args",
    "vllm.v1.engine.llm_engine",
    "vllm.v1.worker.gpu_worker",
    "vllm.v1.worker.gpu_model_runner",
    "vllm.v1.worker.gpu.model_runner",
    "vllm.model_executor.models.llama_eagle3",
    "vllm.model_executor.models.deepseek_v2",
    "vllm.model_executor.models.transformers",
)
for _module in _MODULES:
    with suppress(Exception):  # it may not exist, and a launch that needs it will say why not
        importlib.import_module(_module)


def _inspect_in_process() -> None:
    """vLLM inspects each architecture in a new interpreter, only to keep CUDA out of this one."""
    from vllm.model_executor.models import registry

    registry._run_in_subprocess = lambda inspect: inspect()


with suppress(Exception):
    _inspect_in_process()
# Each compiled launch would spend seconds on these, for its cache's key.
for _module, _digest in (
    ("torch._inductor.codecache", "torch_key"),
    ("triton.runtime.cache", "triton_key"),
):
    with suppress(Exception):
        getattr(importlib.import_module(_module), _digest)()
# vLLM collects garbage a dozen times as it starts. Without this, each takes half a second.
gc.freeze()
# Tracing and Triton's interpreter make so many objects that collecting them would dominate.
gc.set_threshold(100_000)
