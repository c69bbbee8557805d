"""ACL graphs, over the reference platform's emulation of CUDA's.

Their attention kernels take lengths from the host. So a full graph holds each as a task whose
arguments are replaced after the replay has begun, and the replay waits at an event until then.
"""

import contextlib
import functools
import os
import re
import traceback

import torch
from any_device import Finished

#: vLLM's custom ops whose Python makes the tasks, and so must run at capture and at no other time.
_ATTENTION = re.compile(r"unified_\w*(attention|kv_cache_update)|mla_forward")
_bodies = {}
#: The graph under capture, and the task whose arguments are being replaced.
_capturing, _updating = [], []


class Task:
    """One call of a kernel."""

    def __init__(self, call):
        self.call = call

    def repeat(self):
        self.call()


class ExternalEvent(Finished):
    waiting = None
    is_recorded = False

    def wait(self, stream):
        _capturing[-1].operations.append(self)

    def reset(self, stream):
        pass

    def record(self, stream):
        self.is_recorded = True
        if self.waiting:
            next(self.waiting, None)


def _is_host_work():
    """Their V2 drafter builds metadata as it captures. A graph holds nothing that the host does,
    but here only the caller tells the host's tensors from the device's."""
    return any(x.f_code.co_name == "_build_attn_metadata" for x, _ in traceback.walk_stack(None))


@functools.cache
def _graph_class():
    from eagle_patch_reference.platform import graphs

    graphs.report_replays()
    if os.environ.get("TRITON_INTERPRET") == "1":
        graphs.record_triton_launches()

    class Graph(graphs.Graph):
        supports_higher_order_operators = True

        def __torch_dispatch__(self, op, types, args=(), kwargs=None):
            if _is_host_work():
                return op(*args, **kwargs or {})
            if isinstance(op, torch._ops.HigherOrderOperator):  # around a custom op
                body = op.py_kernels[torch._C.DispatchKey.CompositeExplicitAutograd]
            else:
                body = _bodies.get(op._schema.name)
            if body:
                with self:
                    return body(*args, **kwargs or {})
            return super().__torch_dispatch__(op, types, args, kwargs)

        def replay(self):
            graphs.report_replay()
            progress = self._run(lambda: progress)
            next(progress, None)

        def _run(self, itself):
            for operation in self.operations:
                if isinstance(operation, ExternalEvent):
                    if not operation.is_recorded:
                        operation.waiting = itself()
                        yield
                    operation.is_recorded, operation.waiting = False, None
                else:
                    graphs.repeat([operation])

    return Graph


class NPUGraph:
    """vllm-ascend subclasses it, and may do so before the emulation can be imported."""

    def __init__(self):
        self.emulated = _graph_class()()

    def capture_begin(self, **_):
        _capturing.append(self.emulated)
        self.emulated.capture_begin()

    def capture_end(self):
        _capturing.pop().capture_end()

    def replay(self):
        self.emulated.replay()


@contextlib.contextmanager
def _capture(graph, pool=None, **_):
    graph.capture_begin()
    try:
        yield
    finally:
        graph.capture_end()


def as_task(kernel):
    def launch(kernel, *args, **kwargs):
        if _updating:
            _updating[-1].call = functools.partial(kernel, *args, **kwargs)
            return None
        if _capturing:
            return _capturing[-1].record(kernel, args, kwargs, with_context=False)
        return kernel(*args, **kwargs)

    def write(*args, out, **kwargs):
        out[0].copy_(kernel(*args, **kwargs)[0].view_as(out[0]))

    task = functools.partial(launch, kernel)
    task.out = functools.partial(launch, write)
    return task


def _end_task(stream):
    operations = _capturing[-1].operations
    operations[-1] = Task(operations[-1].repeat)
    return operations[-1]


def weak_ref_tensor(tensor):
    from eagle_patch_reference.platform import graphs

    return graphs.weak_ref_tensor(tensor)


RUNTIME = {
    "NPUGraph": NPUGraph,
    "ExternalEvent": ExternalEvent,
    "graph": _capture,
    "is_current_stream_capturing": lambda: bool(_capturing),
    "graph_task_group_begin": lambda stream: None,
    "graph_task_group_end": _end_task,
    "graph_task_update_begin": lambda stream, task: _updating.append(task),
    "graph_task_update_end": lambda stream: _updating.pop(),
}


def install():
    torch.ops._C_ascend.weak_ref_tensor = weak_ref_tensor
    register = torch.library.Library.impl

    def remember(library, name, function, *args, **kwargs):
        if _ATTENTION.match(str(name)):
            _bodies[f"{library.ns}::{name}"] = function
        return register(library, name, function, *args, **kwargs)

    torch.library.Library.impl = remember
