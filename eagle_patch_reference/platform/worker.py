"""vLLM's GPU worker and its V1 or V2 model runner, on a CPU.

vLLM's own CPU worker would not do: before 0.34 it refuses speculation.
"""

import importlib
import logging
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from vllm.distributed import get_tp_group
from vllm.v1.worker.gpu_worker import Worker, init_worker_distributed_environment

from eagle_patch_reference.platform import graphs, kernels, upstream

_DEFAULT_KV_CACHE_BYTES = 128 << 20
_WORKSPACE = "vllm.v1.worker.workspace"

logger = logging.getLogger("vllm.eagle_patch")


class ReferenceWorker(Worker):
    def init_device(self) -> None:
        self.device = torch.device("cpu")
        kernels.install()
        # Even in eager mode vLLM compiles some helpers, which takes a CPU longer than the launch.
        torch._dynamo.config.disable = self.model_config.enforce_eager
        if self.model_config.enforce_eager:  # Dynamo knows torch's functions by their identity
            kernels.never_pin()
        init_worker_distributed_environment(
            self.vllm_config, self.rank, self.distributed_init_method, self.local_rank, "gloo"
        )
        if self._uses_graphs():
            graphs.install()
            # As on CUDA, each collective is then one operation, which a graph can repeat.
            get_tp_group().use_custom_op_call = True
        if upstream.has_module(_WORKSPACE):
            importlib.import_module(_WORKSPACE).init_workspace_manager(self.device)
        torch.manual_seed(self.model_config.seed or 0)
        self.model_runner = self._runner_class()(self.vllm_config, self.device)
        on_v2 = type(self.model_runner).__module__.startswith("vllm.")
        logger.info("The reference worker uses model runner %s.", "v2" if on_v2 else "v1")
        drafter: Any = getattr(self.model_runner, "drafter", None)
        # Old ones take compiling to mean graphs.
        if getattr(drafter, "use_cuda_graph", False) and not self._uses_graphs():
            drafter.use_cuda_graph = False

    def sample_tokens(self, grammar_output: Any) -> Any:
        if grammar_output is None:
            return super().sample_tokens(grammar_output)
        with kernels.grammar_on_a_cpu():
            return super().sample_tokens(grammar_output)

    def _uses_graphs(self) -> bool:
        mode = getattr(self.vllm_config.compilation_config, "cudagraph_mode", None)
        return mode is not None and mode.name != "NONE"

    def _runner_class(self) -> Any:
        has_v1 = upstream.has_module("vllm.v1.worker.gpu_model_runner")
        if not has_v1 or getattr(self, "use_v2_model_runner", False):
            kernels.install_for_v2()
            return importlib.import_module("vllm.v1.worker.gpu.model_runner").GPUModelRunner

        from vllm.v1.worker.gpu_model_runner import GPUModelRunner

        class ReferenceRunner(GPUModelRunner):
            def _init_device_properties(self) -> None:
                self.num_sms = 1

        return ReferenceRunner

    def _maybe_get_memory_pool_context(self, tag: str) -> AbstractContextManager[None]:
        return nullcontext()

    def determine_available_memory(self) -> int:
        # Before 0.10.2 a platform cannot ask for attention to stay out of the compiled graph.
        for layer in self.vllm_config.compilation_config.static_forward_context.values():
            if hasattr(layer, "impl"):
                layer.use_direct_call = False
        # As on a GPU, this is the first call of both models, and so compiles them.
        self.model_runner.profile_run()
        return getattr(self.cache_config, "kv_cache_memory_bytes", None) or _DEFAULT_KV_CACHE_BYTES

    def compile_or_warm_up_model(self) -> Any:
        """There are no kernels to tune."""
        if self._uses_graphs():
            self.model_runner.capture_model()
            graphs.report_replays()
        if not self.model_config.enforce_eager:  # now that Dynamo has seen torch's functions
            kernels.never_pin()
        times = getattr(importlib.import_module(Worker.__module__), "CompilationTimes", None)
        seconds = self.vllm_config.compilation_config.compilation_time
        return times(language_model=seconds, encoder=0.0) if times else seconds
