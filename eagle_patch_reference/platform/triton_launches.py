"""Launches interpreted kernels as compiled ones are, which recurrent layers rely on."""

import copy
import inspect
import sys
from typing import Any
from unittest import mock

import torch

_DELTA_RULE_LAYER = "vllm.model_executor.layers.mamba.gdn.qwen_gdn_linear_attn"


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
        return launch(executor, *args, **kwargs)

    GridExecutor.__call__ = launch_on_a_known_grid
    _let_states_be_on_a_cpu()


def _let_states_be_on_a_cpu() -> None:
    """Two launchers assert that they are not. A hybrid's config has imported its layers by now."""
    names = vars(sys.modules[_DELTA_RULE_LAYER]) if _DELTA_RULE_LAYER in sys.modules else {}
    for name in names.keys() & {"gather_initial_states", "scatter_states"}:
        names[name] = mock.patch.object(torch.Tensor, "is_cuda", True)(names[name])


def _look_up_builtins_late(names: dict[str, Any]) -> None:
    """The interpreter adapts ``tl.exp``, and misses a module's own ``exp = tl.exp``."""
    from triton import language

    for name in names.keys() & {"exp", "exp2", "log", "log2"}:
        if language.core.is_builtin(names[name]):
            names[name] = lambda x, name=name: getattr(language, name)(x)
