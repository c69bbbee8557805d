"""A stand-in for torch_npu whose device is the CPU. torch loads it as it does the real one.

It has the kernels that vllm-ascend calls for unquantised models, in plain PyTorch. They are checked
end to end: with no draft, each target must give Transformers' tokens.
"""

import os
import sys
import types

import torch
from any_device import missing

from . import attention, device, experts, graphs, kernels, slots, triton_interpreter

__version__ = torch.__version__


def _autoload():
    """torch calls this, and the import has done the work."""


def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)
    if name.endswith("_workspace"):
        return lambda *args, **kwargs: torch.empty(1)
    if hasattr(attention, name) and not hasattr(kernels, name):
        return graphs.as_task(getattr(attention, name))
    return vars(kernels).get(name) or vars(experts).get(name) or missing(__name__)(name)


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


torch.npu = sys.modules["torch.npu"] = _module("npu", **device.RUNTIME | graphs.RUNTIME)
_module("npu.streams", Event=device.Finished)
_module("npu.memory", __getattr__=__getattr__)
torch.npu.__getattr__ = __getattr__
_module("_C._distributed_c10d", ProcessGroupHCCL=_Group)
_module("op_plugin.atb._atb_ops", _register_atb_extensions=lambda: None)
_module("profiler", dynamic_profile=None)
_module("_inductor")
_module("_C", _NPUTaskGroupHandle=object, _weak_ref_tensor=graphs.weak_ref_tensor)
_module("atb", npu_ring_mla=attention.ring_mla, npu_paged_cache_load=attention.paged_cache_load)
for _name, _kernel in (experts.EXTENSION | {"npu_gemma_rms_norm": kernels.gemma_rms_norm}).items():
    setattr(torch.ops._C_ascend, _name, _kernel)
if os.environ.get("TRITON_INTERPRET") == "1":
    triton_interpreter.install()
else:
    slots.install()
device.install()
graphs.install()
