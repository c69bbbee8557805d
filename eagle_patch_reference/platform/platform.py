"""The ``Platform`` class, and the engine settings that a CPU needs."""

import importlib
import inspect
import os
from typing import Any

import psutil
import torch
import vllm
from vllm.platforms.interface import DeviceCapability, Platform, PlatformEnum

from eagle_patch_reference import ENVIRONMENT
from eagle_patch_reference.platform import gpu
from eagle_patch_reference.platform.inert_device import make_inert
from eagle_patch_reference.release import is_before

_HERE = __name__.rpartition(".")[0]

make_inert()


class ReferencePlatform(Platform):
    _enum = PlatformEnum.OOT
    device_name = "cpu"
    device_type = "cpu"
    dispatch_key = "CPU"
    dist_backend = "gloo"
    # Ray only counts these. It would hold a number of GPUs against CUDA_VISIBLE_DEVICES.
    ray_device_key = "NPU"

    @classmethod
    def pre_register_and_update(cls, parser: Any = None) -> None:
        if gpu.capability():
            _gpu_selection().flashinfer.pass_for_installed()

    @classmethod
    def check_and_update_config(cls, vllm_config: Any) -> None:
        if os.environ.get("TRITON_INTERPRET") != ENVIRONMENT["TRITON_INTERPRET"]:
            raise RuntimeError(
                "The reference platform needs Triton's interpreter. "
                "Start the program as: python -m eagle_patch_reference COMMAND..."
            )
        if vllm_config.parallel_config.worker_cls == "auto":
            vllm_config.parallel_config.worker_cls = f"{_HERE}.worker.ReferenceWorker"
        vllm_config.parallel_config.disable_custom_all_reduce = True
        if vllm_config.cache_config.block_size is None:
            vllm_config.cache_config.block_size = 16
        if capability := gpu.capability():
            _gpu_selection().update_config(capability, vllm_config)
        if vllm_config.model_config is not None:
            vllm_config.model_config.disable_cascade_attn = True
        _compile_without_cuda(vllm_config.compilation_config)
        if is_before("0.11.0"):
            _choose_graphs_as_for_cuda(vllm_config)

    @classmethod
    def get_attn_backend_cls(cls, *args: Any, **kwargs: Any) -> str:
        given = inspect.signature(Platform.get_attn_backend_cls).bind(*args, **kwargs).arguments
        layer = (
            given["attn_selector_config"]._asdict() if "attn_selector_config" in given else given
        )
        latent = layer["use_mla"]
        # Only sparse attention, which has no stand-in, takes a packed cache.
        if (capability := gpu.capability()) and layer["kv_cache_dtype"] != "fp8_ds_mla":
            return str(_gpu_selection().choose_backend(capability, given))
        forced = getattr(given.get("selected_backend"), "name", "")
        if "MLA" in forced and not latent:
            raise ValueError(f"{forced} was selected, but the layer's attention is dense")
        return f"{_HERE}.attention.{'Latent' if latent else 'Dense'}Backend"

    @classmethod
    def get_device_capability(cls, device_id: int = 0) -> Any:
        return (capability := gpu.capability()) and DeviceCapability(capability, 0)

    @classmethod
    def get_device_name(cls, device_id: int = 0) -> str:
        return "cpu"

    @classmethod
    def get_device_total_memory(cls, device_id: int = 0) -> int:
        return int(psutil.virtual_memory().total)

    @classmethod
    def get_current_memory_usage(cls, device: Any = None) -> float:
        return float(psutil.Process().memory_info().rss)

    @classmethod
    def num_compute_units(cls, device_id: int = 0) -> int:
        return 1

    @classmethod
    def set_device(cls, device: Any) -> None:
        torch.cpu.set_device(device)

    @classmethod
    def manual_seed_all(cls, seed: int) -> None:
        torch.manual_seed(seed)

    @classmethod
    def support_static_graph_mode(cls) -> bool:
        return True

    @classmethod
    def get_static_graph_wrapper_cls(cls) -> str:
        return "vllm.compilation.cuda_graph.CUDAGraphWrapper"

    @classmethod
    def graph_pool_handle(cls) -> tuple[int, int]:
        return 0, 1

    @classmethod
    def current_stream(cls) -> Any:
        return torch.cuda.current_stream()

    @classmethod
    def import_kernels(cls) -> None:
        """The wheel's compiled kernels are all CUDA's."""

    @classmethod
    def is_pin_memory_available(cls) -> bool:
        return False

    @classmethod
    def get_accelerator_view_from_cpu_tensor(cls, cpu_tensor: torch.Tensor) -> torch.Tensor:
        return cpu_tensor

    @classmethod
    def is_async_output_supported(cls, enforce_eager: bool | None) -> bool:
        return False

    @classmethod
    def supports_v1(cls, model_config: Any) -> bool:
        return True

    @classmethod
    def default_v1(cls, model_config: Any) -> bool:
        return True

    @classmethod
    def opaque_attention_op(cls) -> bool:
        return True

    @classmethod
    def support_hybrid_kv_cache(cls) -> bool:
        return True


def _gpu_selection() -> Any:
    """Late, since it imports much of vLLM, which imports this module."""
    return importlib.import_module(f"{_HERE}.gpu.selection")


def _compile_without_cuda(config: Any) -> None:
    """Leave Dynamo, the piecewise split and Inductor on; take out CUDA's kernels."""
    config.custom_ops = ["none"]
    config.compile_sizes = []
    config.inductor_compile_config.update(combo_kernels=False, benchmark_combo_kernel=False)
    for fusion in ("enable_fusion", "fuse_norm_quant", "fuse_act_quant"):
        if getattr(config.pass_config, fusion, False):
            setattr(config.pass_config, fusion, False)


def _choose_graphs_as_for_cuda(vllm_config: Any) -> None:
    """vLLM 0.10 has switched graphs off by now, as it does on every platform but CUDA's."""
    config = vllm_config.compilation_config
    if not hasattr(config, "cudagraph_mode"):  # 0.10.0, whose graphs are not emulated
        config.cudagraph_capture_sizes = []
        return
    if config.level == vllm.config.CompilationLevel.PIECEWISE and config.use_cudagraph:
        config.cudagraph_mode = vllm.config.CUDAGraphMode.PIECEWISE
    vllm_config._set_cudagraph_sizes()
