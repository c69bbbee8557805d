"""Kunlun's torch calls its device "cuda". Here that means the CPU."""

import contextlib
import sys
import types

import any_device


def install():
    # Under Kunlun's torch these do not load, and the plugin defines the same op names itself.
    sys.modules["vllm._C"] = sys.modules["vllm._moe_C"] = None
    import torch._dynamo  # it reads torch.cuda's real members
    import triton

    triton.autotune = lambda *a, **k: lambda kernel: kernel
    any_device.install("cuda", "CUDA")
    torch.cuda.Stream = torch.cuda.Event = torch.cuda.current_stream = any_device.Finished
    torch.cuda.stream = lambda stream: contextlib.nullcontext()
    torch.cuda.device.__init__ = lambda self, device: setattr(self, "idx", -1)  # which means none
    torch.cuda.get_device_capability = lambda *a: (8, 0)
    torch.cuda.mem_get_info = lambda *a: (0, 0)
    properties = types.SimpleNamespace(multi_processor_count=1, major=8, minor=0)
    torch.cuda.get_device_properties = lambda *a: properties
    for name in (
        "synchronize",
        "empty_cache",
        "set_device",
        "reset_peak_memory_stats",
        "max_memory_allocated",
    ):
        setattr(torch.cuda, name, lambda *a, **k: 0)
