"""The runtime: "npu" means the CPU, "hccl" means gloo, and every stream has already finished."""

import contextlib
import functools
import itertools
import os
import sys
import time
import types

import any_device
import torch
import torch.distributed as dist
from any_device import Finished

TOTAL = 256 << 20
_asked = itertools.count()


def _memory(device=None):
    """The worker insists that loading a model has used some."""
    return TOTAL - (8 << 20 if next(_asked) else 0), TOTAL


RUNTIME = dict(
    Event=Finished,
    Stream=Finished,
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


def _over_gloo(create):
    @functools.wraps(create)
    def wrapper(*args, **kwargs):
        if "hccl" in str(kwargs.get("backend")):
            kwargs["backend"] = "gloo"
        kwargs.pop("pg_options", None)
        return create(*args, **kwargs)

    return wrapper


def _try_their_extension():
    """It cannot load here, and Dynamo cannot trace a failed import."""
    sys.modules["vllm_ascend.utils"].enable_custom_op()


def install():
    any_device.install("npu", "PrivateUse1", _try_their_extension)
    sys.modules["vllm.cumem_allocator"] = None  # CUDA's; a vLLM built for Ascend has none
    for name in RUNTIME.keys() & vars(torch.accelerator).keys() - {"is_available", "device_count"}:
        # Dynamo keys its handlers by function, so no two may be the same object.
        setattr(torch.accelerator, name, lambda *a, _name=name, **k: RUNTIME[_name](*a, **k))
    torch.accelerator.get_memory_info = _memory
    torch.accelerator.current_device_index = lambda: 0
    torch.Tensor.npu = lambda tensor, *a, **k: tensor.clone()
    torch.Tensor.record_stream = lambda *a: None
    dist.init_process_group, dist.new_group = map(
        _over_gloo, (dist.init_process_group, dist.new_group)
    )
    torch._C._distributed_c10d.Backend.get_hccl_comm_name = lambda *a: "gloo"
    dist.is_hccl_available = lambda: True
    available = dist.is_backend_available
    dist.is_backend_available = lambda name: name == "hccl" or available(name)
    os.sched_yield = lambda: time.sleep(0.002)  # workers spin on the cores that do the work
