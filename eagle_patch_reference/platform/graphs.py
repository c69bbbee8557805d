"""Stands in for ``torch.cuda.CUDAGraph``, so that vLLM's own capture and replay code runs.

A capture notes each operation with its tensors and scalars. A replay repeats the operations on
the same memory. It runs no model code and no hook, so an input that has moved keeps its old value.
"""

import copy
import logging
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode, _disable_current_modes
from torch.utils._pytree import tree_leaves, tree_map
from vllm import forward_context

from eagle_patch_reference.platform.graph_memory import Pool, address, laid_over

logger = logging.getLogger("vllm.eagle_patch")

_POOL = Pool()
#: The graph under capture, except while one of its operations runs.
_capturing: list["Graph"] = []
#: Whose first replay is still to be logged.
_unreported: set[str] = set()


@dataclass(frozen=True)
class _Operation:
    function: Callable[..., Any]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    #: Where each result lay at capture. None for one that is a view of an argument.
    destinations: list[Tensor | None]
    #: vLLM's custom ops look up their metadata as they run. A graph has that of its capture.
    context: Any

    def repeat(self) -> None:
        # A copy, since MoE layers count their way through it.
        forward_context._forward_context = self.context and copy.copy(self.context)
        result = self.function(*self.args, **self.kwargs)
        results = [result] if isinstance(result, Tensor) else tree_leaves(result)
        for destination, value in zip(self.destinations, results, strict=True):
            if destination is not None:
                destination.copy_(value)


class Graph(TorchDispatchMode):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()
        self.operations: list[_Operation] = []

    def capture_begin(self, *args: Any, **kwargs: Any) -> None:
        _capturing.append(self)
        self.__enter__()

    def capture_end(self) -> None:
        self.__exit__(None, None, None)
        _capturing.pop()

    def replay(self) -> None:
        report_replay()
        repeat(self.operations)

    def reset(self) -> None:
        self.operations.clear()

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if op._schema.name in ("aten::item", "aten::_local_scalar_dense") and args[0] in _POOL:
            raise RuntimeError("A graph's capture cannot wait for a value that the graph computes.")
        is_custom = op.namespace != "aten"
        writes = op._schema.is_mutable or is_custom
        return self.record(op, args, kwargs or {}, writes=writes, with_context=is_custom)

    def record(
        self,
        function: Callable[..., Any],
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
        *,
        writes: bool = True,
        with_context: bool = True,
    ) -> Any:
        """Run ``function`` as one operation. One that only makes views need not be repeated."""
        _capturing.pop()
        try:
            with _disable_current_modes():
                context = _frozen_context() if with_context else None
                result, destinations = _moved_to_pool(function(*args, **kwargs), (args, kwargs))
                if writes or any(place is not None for place in destinations):
                    args, kwargs = tree_map(_POOL.unowned, (args, kwargs))
                    self.operations.append(
                        _Operation(function, args, kwargs, destinations, context)
                    )
                return result
        finally:
            _capturing.append(self)


@torch.inference_mode()
def repeat(operations: list[_Operation]) -> None:
    current = forward_context._forward_context
    try:
        for operation in operations:
            operation.repeat()
    finally:
        forward_context._forward_context = current


def _frozen_context() -> Any:
    context = copy.copy(forward_context._forward_context)
    if isinstance(metadata := getattr(context, "attn_metadata", None), dict):
        context.attn_metadata = {layer: copy.copy(own) for layer, own in metadata.items()}
    return context


def _moved_to_pool(result: Any, arguments: Any) -> tuple[Any, list[Tensor | None]]:
    """``result`` with its new tensors in the pool, and where each of its leaves now lies."""
    given = {address(x) for x in tree_leaves(arguments) if isinstance(x, Tensor)}
    storages: dict[int, Any] = {}
    destinations: list[Tensor | None] = []

    def move(value: Any) -> Any:
        if not isinstance(value, Tensor) or address(value) in given:
            destinations.append(None)
            return value
        if address(value) not in storages:  # several results may share one
            storages[address(value)] = _POOL.copy_of(value).untyped_storage()
        moved = laid_over(storages[address(value)], value)
        destinations.append(_POOL.unowned(moved))
        return moved

    return tree_map(move, result), destinations


def report_replays() -> None:
    """From now on, log the first replay for the target and the first for the draft."""
    _unreported.update(("target", "draft"))


def report_replay() -> None:
    if _unreported:
        callers = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(None))
        model = "draft" if any(".spec_decode." in name for name in callers) else "target"
        if model in _unreported:
            _unreported.remove(model)
            logger.info("The reference worker replays emulated graphs for the %s.", model)


@contextmanager
def _capture(graph: Graph, *args: Any, **kwargs: Any) -> Iterator[None]:
    graph.capture_begin()
    try:
        yield
    finally:
        graph.capture_end()


def weak_ref_tensor(tensor: Tensor) -> Any:
    with _disable_current_modes():
        return _POOL.unowned(tensor)


def install() -> None:
    """Call it after ``kernels.install``, whose way of launching Triton's kernels it records."""
    from torch._inductor.output_code import CompiledFxGraph
    from vllm.distributed.parallel_state import GroupCoordinator

    torch.cuda.CUDAGraph, torch.cuda.graph = Graph, _capture
    torch.cuda.is_current_stream_capturing = lambda: bool(_capturing)
    torch.ops._C.weak_ref_tensor = weak_ref_tensor
    # This only switches streams and registers buffers with CUDA's own collectives.
    GroupCoordinator.graph_capture = lambda group, context=None: nullcontext(context)

    # Inductor's code and Triton's kernels do not pass through torch's dispatcher.
    record_triton_launches()
    run = CompiledFxGraph.__call__

    def run_compiled(compiled: Any, inputs: list[Any]) -> Any:
        if not _capturing:
            return run(compiled, inputs)
        arguments = tuple(inputs)
        inputs.clear()  # as Inductor does, to free them early
        return _capturing[-1].record(lambda *values: run(compiled, list(values)), arguments, {})

    CompiledFxGraph.__call__ = run_compiled


def record_triton_launches() -> None:
    from triton.runtime.interpreter import GridExecutor

    launch = GridExecutor.__call__

    def launch_kernel(kernel: Any, *args: Any, **kwargs: Any) -> Any:
        if not _capturing:
            return launch(kernel, *args, **kwargs)
        return _capturing[-1].record(kernel, args, kwargs, with_context=False)

    GridExecutor.__call__ = launch_kernel
