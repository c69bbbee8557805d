"""A stand-in for torch_npu whose device is the CPU. torch loads it as it does the real one."""

import sys
import types

import torch

from . import device, kernels


def _autoload():
    """torch calls this, and the import has done the work."""


def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)

    def missing(*args, **kwargs):
        raise NotImplementedError(f"The stand-in device lacks torch_npu.{name}.")

    return getattr(kernels, name, missing)


def _module(path, **members):
    parent = sys.modules[__name__]
    for part in path.split("."):
        name = f"{parent.__name__}.{part}"
        if name not in sys.modules:
            sys.modules[name] = types.ModuleType(name)
            sys.modules[name].__path__ = []
            setattr(parent, part, sys.modules[name])
        parent = sys.modules[name]
    vars(parent).update(members)
    return parent


class _Group:
    Options = types.SimpleNamespace


torch.npu = sys.modules["torch.npu"] = _module("npu", **device.RUNTIME)
_module("npu.streams", Event=device.Finished)
_module("npu.memory", __getattr__=__getattr__)
torch.npu.__getattr__ = __getattr__
_module("_C._distributed_c10d", ProcessGroupHCCL=_Group)
_module("op_plugin.atb._atb_ops", _register_atb_extensions=lambda: None)
_module("profiler", dynamic_profile=None)
_module("_inductor")
_module("_C", _NPUTaskGroupHandle=object)
_module("atb", npu_ring_mla=kernels.ring_mla, npu_paged_cache_load=kernels.paged_cache_load)
for _name, _kernel in kernels.EXTENSION.items():
    setattr(torch.ops._C_ascend, _name, _kernel)
device.install()
