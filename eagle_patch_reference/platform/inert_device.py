"""Stand-ins for the streams, events and pinned memory that vLLM's GPU runners ask torch for.

A CPU finishes every call before it returns, so there is nothing to order or to wait for.
"""

import os
import time
from contextlib import nullcontext
from typing import Any

import psutil
import torch
import triton


def _nothing(*args: Any, **kwargs: Any) -> None:
    pass


class _Finished:
    """An event or a stream."""

    __init__ = record = record_event = synchronize = _nothing
    wait = wait_event = wait_stream = __enter__ = __exit__ = _nothing
    device = torch.device("cpu")

    def query(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Finished)

    def __hash__(self) -> int:
        return 0


class WithoutCuda(torch.overrides.TorchFunctionMode):
    """For code that asks for pinned or CUDA memory outright. The latter gets no storage."""

    def __torch_function__(self, function: Any, types: Any, args: Any, kwargs: Any = None) -> Any:
        kwargs = {key: value for key, value in (kwargs or {}).items() if key != "pin_memory"}
        if str(kwargs.get("device")).startswith("cuda"):
            kwargs["device"] = "meta"
        return function(*args, **kwargs)


def _memory_info(device: Any = None) -> tuple[int, int]:
    memory = psutil.virtual_memory()
    return memory.available, memory.total


def _with_the_first_config(configs: list[Any], key: list[str], *args: Any, **kwargs: Any) -> Any:
    config = configs[0] if configs else triton.Config({})

    def decorate(function: Any) -> Any:
        sizes = {name: lambda _, x=x: x for name, x in config.kwargs.items()}
        kernel = triton.heuristics(sizes)(function)
        kernel.keys, kernel.best_config = key, config
        return kernel

    return decorate


def make_inert() -> None:
    # Dynamo reads torch's real classes when it is imported.
    import torch._dynamo

    torch.Event = torch.Stream = torch.cuda.Event = torch.cuda.Stream = _Finished
    torch.cuda.stream = lambda stream: nullcontext()
    torch.cuda.default_stream = lambda device=None: _Finished()
    torch.cuda._exchange_device = lambda index: -1
    torch.cuda.is_current_stream_capturing = lambda: False
    torch.cuda.mem_get_info = torch.accelerator.get_memory_info = _memory_info
    for device in (torch.cuda, torch.accelerator):
        # Dynamo keys its handlers by function, so no two may be the same object.
        device.current_stream = lambda device=None: _Finished()
        for name in ("set_stream", "synchronize", "empty_cache"):
            setattr(device, name, lambda *args, **kwargs: None)
    torch.Tensor.pin_memory = lambda tensor, *args, **kwargs: tensor.view_as(tensor)
    torch.Tensor.record_stream = _nothing
    # Workers spin while they wait for each other, on the cores that have to do the work.
    os.sched_yield = lambda: time.sleep(0.002)
    # Triton 3.3 asks for a driver as soon as a kernel is decorated.
    triton.autotune = _with_the_first_config
