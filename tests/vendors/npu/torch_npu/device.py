"""The runtime: "npu" means the CPU, "hccl" means gloo, and every stream has already finished."""

import contextlib
import functools
import itertools
import os
import sys
import time
import types

import torch
import torch.distributed as dist
from torch.overrides import TorchFunctionMode

TOTAL = 256 << 20
_asked = itertools.count()


class Finished:
    device = torch.device("cpu")

    def __init__(self, *args, **kwargs):
        pass

    record = record_event = synchronize = wait = wait_event = wait_stream = __init__
    __enter__ = __exit__ = __init__

    def query(self):
        return True


def _memory(device=None):
    """The worker insists that loading a model has used some."""
    return TOTAL - (8 << 20 if next(_asked) else 0), TOTAL


RUNTIME = dict(
    Event=Finished,
    Stream=Finished,
    ExternalEvent=Finished,
    NPUGraph=type("NPUGraph", (), {}),
    config=types.SimpleNamespace(),
    mem_get_info=_memory,
    current_stream=lambda *a: Finished(),
    default_stream=lambda *a: Finished(),
    stream=lambda s: contextlib.nullcontext(),
    current_device=lambda: torch.device("cpu"),
    get_soc_version=lambda: 220,
    get_device_name=lambda *a: "Ascend910B",
    device_count=lambda: 8,
    # Only to the plugin, or Transformers would use it too.
    is_available=lambda: sys._getframe(1).f_globals["__name__"].startswith("vllm_ascend"),
    is_initialized=lambda: False,
    is_current_stream_capturing=lambda: False,
    _is_in_bad_fork=lambda: False,
    get_device_properties=lambda *a: types.SimpleNamespace(
        total_memory=TOTAL,
        name="Ascend910B",
        uuid="0",
        cube_core_num=1,
        vector_core_num=1,
        multi_processor_count=1,
    ),
    max_memory_allocated=lambda *a: 0,
    memory_reserved=lambda *a: 0,
    memory_allocated=lambda *a: 0,
    memory_stats=lambda *a: {"allocated_bytes.all.peak": 0, "allocated_bytes.all.current": 0},
    **{
        name: (lambda *a, **k: None)
        for name in (
            "set_device",
            "set_stream",
            "empty_cache",
            "synchronize",
            "reset_peak_memory_stats",
            "manual_seed_all",
            "set_compile_mode",
            "graph_pool_handle",
        )
    },
)


def _is_npu(value):
    return isinstance(value, str) and value.partition(":")[0] == "npu"


class OnCpu(TorchFunctionMode):
    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        if _is_npu(kwargs.get("device")):
            kwargs["device"] = "cpu"
        if kwargs.get("pin_memory"):
            kwargs["pin_memory"] = False
        if function is torch.device and args and _is_npu(args[0]):
            args = ("cpu",)
        elif function is torch.Tensor.to and len(args) > 1 and _is_npu(args[1]):
            args = (args[0], "cpu", *args[2:])
        is_upload = function is torch.Tensor.to and kwargs.get("non_blocking")
        if is_upload or function is torch.Tensor.cpu:
            return function(*args, **kwargs).clone()  # a transfer is a copy
        return function(*args, **kwargs)


def _over_gloo(create):
    @functools.wraps(create)
    def wrapper(*args, **kwargs):
        if "hccl" in str(kwargs.get("backend")):
            kwargs["backend"] = "gloo"
        kwargs.pop("pg_options", None)
        return create(*args, **kwargs)

    return wrapper


def install():
    sys.modules["vllm.cumem_allocator"] = None  # CUDA's; a vLLM built for Ascend has none
    OnCpu().__enter__()
    torch.Tensor.npu = lambda tensor, *a, **k: tensor.clone()
    torch.Tensor.pin_memory = lambda tensor, *a, **k: tensor.clone()
    torch.Tensor.record_stream = lambda *a: None
    dist.init_process_group, dist.new_group = map(
        _over_gloo, (dist.init_process_group, dist.new_group)
    )
    torch._C._distributed_c10d.Backend.get_hccl_comm_name = lambda *a: "gloo"
    dist.is_hccl_available = lambda: True
    available = dist.is_backend_available
    dist.is_backend_available = lambda name: name == "hccl" or available(name)
    register = torch.library.Library.impl

    def on_cpu(library, name, function, dispatch_key="", **kwargs):
        if library.ns.startswith("vllm") and dispatch_key == "PrivateUse1":
            dispatch_key = "CPU"
        return register(library, name, function, dispatch_key, **kwargs)

    torch.library.Library.impl = on_cpu
    os.sched_yield = lambda: time.sleep(0.002)  # workers spin on the cores that do the work
