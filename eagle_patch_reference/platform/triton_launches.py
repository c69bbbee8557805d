"""Launches interpreted kernels as compiled ones are, which recurrent layers rely on."""

import copy
import importlib
import inspect
import sys
from typing import Any
from unittest import mock

import torch

from eagle_patch_reference.platform import upstream

_MAMBA = "vllm.model_executor.layers.mamba"


class _LoopIndex(int):
    """A compiled kernel's is a tensor, which may be cast."""

    def to(self, dtype: object) -> int:
        return self


def install() -> None:
    from triton.runtime.interpreter import GridExecutor

    launch = GridExecutor.__call__

    def launch_on_a_known_grid(executor: Any, *args: Any, **kwargs: Any) -> Any:
        """A grid's function expects the caller's tensors, and not the interpreter's pointers."""
        if callable(executor.grid):
            own = {key: value for key, value in kwargs.items() if key in executor.arg_names}
            given = inspect.signature(executor.fn).bind(*args, **own)
            given.apply_defaults()
            executor = copy.copy(executor)
            executor.grid = executor.grid(given.arguments)
        _look_up_builtins_late(executor.fn.__globals__)
        if {"fla", "flash_linear_attention"} & {*executor.fn.__module__.split(".")}:
            executor.fn.__globals__["range"] = lambda *limits: map(_LoopIndex, range(*limits))
        return launch(executor, *args, **kwargs)

    GridExecutor.__call__ = launch_on_a_known_grid
    _let_states_be_on_a_cpu()
    _interpret_log1p()


def _interpret_log1p() -> None:
    """The interpreter lacks CUDA's library of functions, of which a sampler needs this one."""
    import numpy as np
    from triton import language
    from triton.language.extra import libdevice
    from triton.runtime.interpreter import TensorHandle

    def log1p(x: Any) -> Any:
        return language.tensor(TensorHandle(np.log1p(x.handle.data), x.handle.dtype), x.type)

    libdevice.log1p = log1p


def _let_states_be_on_a_cpu() -> None:
    """These launchers assert that they are not."""
    for name in ("gather_initial_states", "scatter_states"):
        if upstream.has_module(path := f"{_MAMBA}.ops.{name}"):
            launcher = getattr(importlib.import_module(path), name)
            on_a_cpu = mock.patch.object(torch.Tensor, "is_cuda", True)(launcher)
            for holder in sys.modules.keys() & {path, f"{_MAMBA}.gdn.qwen_gdn_linear_attn"}:
                setattr(sys.modules[holder], name, on_a_cpu)


def _look_up_builtins_late(names: dict[str, Any]) -> None:
    """The interpreter adapts ``tl.exp``, and misses a module's own ``exp = tl.exp``."""
    from triton import language

    for name in names.keys() & {"exp", "exp2", "log", "log2"}:
        if language.core.is_builtin(names[name]):
            names[name] = lambda x, name=name: getattr(language, name)(x)
