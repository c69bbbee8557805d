"""What both stand-in devices need: the CPU under another name, and plain attention."""

import contextlib

import torch
from torch.overrides import TorchFunctionMode, _len_torch_function_stack, _pop_mode_temporarily


class Finished:
    """A stream or an event. A CPU finishes every call before it returns."""

    device = torch.device("cpu")

    def __init__(self, *args, **kwargs):
        pass

    record = record_event = synchronize = wait = wait_event = wait_stream = __init__
    __enter__ = __exit__ = __init__

    def query(self):
        return True


class _OnCpu(TorchFunctionMode):
    def __init__(self, name):
        super().__init__()
        self._name = name

    def _is_ours(self, value):
        return isinstance(value, str) and value.partition(":")[0] == self._name

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        if self._is_ours(kwargs.get("device")):
            kwargs["device"] = "cpu"
        if kwargs.get("pin_memory"):
            kwargs["pin_memory"] = False
        if function is torch.device and args and self._is_ours(args[0]):
            args = ("cpu",)
        elif function is torch.Tensor.to and len(args) > 1 and self._is_ours(args[1]):
            args = (args[0], "cpu", *args[2:])
        # A transfer is a copy, or the lengths on the host and on the device would be one tensor.
        is_upload = function is torch.Tensor.to and (
            kwargs.get("non_blocking") or (self._name == "cuda" and args[1:] == (Finished.device,))
        )
        if is_upload or function is torch.Tensor.cpu:
            return function(*args, **kwargs).clone()
        return function(*args, **kwargs)


class _Compiled:
    """Dynamo cannot trace through ``_OnCpu``."""

    def __init__(self, function, before_tracing):
        self._function, self._before_tracing = function, before_tracing

    def __call__(self, *args, **kwargs):
        self._before_tracing()
        with _pop_mode_temporarily() if _len_torch_function_stack() else contextlib.nullcontext():
            return self._function(*args, **kwargs)

    def __getattr__(self, name):
        return _Compiled(getattr(self._function, name), self._before_tracing)


def install(name, dispatch_key, before_tracing=lambda: None):
    """From now on the device ``name`` is the CPU, and vLLM's ops for it are the CPU's."""
    compile_model, register = torch.compile, torch.library.Library.impl

    def compile_only_models(function=None, **options):
        if options.get("fullgraph"):
            return _Compiled(compile_model(function, **options), before_tracing)
        return function or (lambda function: function)

    def on_cpu(library, op, function, *args, **kwargs):
        key = kwargs.pop("dispatch_key", args[0] if args else "")
        is_ours = library.ns.startswith("vllm") and key == dispatch_key
        return register(library, op, function, "CPU" if is_ours else key, **kwargs)

    torch.compile, torch.library.Library.impl = compile_only_models, on_cpu
    torch.Tensor.pin_memory = lambda tensor, *args, **kwargs: tensor.clone()
    _OnCpu(name).__enter__()


def attend(q, k, v, scale, causal=True, window=None):
    """The output and the log-sums, for [tokens, heads, size] each. The last query is the newest."""
    k, v = (x.repeat_interleave(q.shape[1] // x.shape[1], 1) for x in (k, v))
    scores = torch.einsum("qhd,khd->hqk", q.float(), k.float()) * scale
    ago = torch.arange(len(k) - len(q), len(k))[:, None] - torch.arange(len(k))
    if causal:
        scores.masked_fill_(ago < 0, -torch.inf)
    if window:
        scores.masked_fill_(ago >= window, -torch.inf)
    output = torch.einsum("hqk,khd->qhd", scores.softmax(-1), v.float())
    return output.to(q.dtype), scores.logsumexp(-1)


def rotate(positions, query, key, head_size, cos_sin_cache, is_neox):
    """In place."""
    cos, sin = cos_sin_cache.flatten(0, -2)[positions, None].chunk(2, -1)
    for x in (query, key):
        heads = x.view(x.shape[0], -1, head_size)[..., : 2 * cos.shape[-1]]
        a, b = heads.chunk(2, -1) if is_neox else (heads[..., ::2], heads[..., 1::2])
        a[...], b[...] = a * cos - b * sin, b * cos + a * sin


def best_in_best_groups(ranks, groups, kept_groups, count):
    """The experts that DeepSeek-V3's router picks."""
    ranks = ranks.unflatten(-1, (groups, -1))
    best = ranks.topk(2, -1).values.sum(-1).topk(kept_groups, -1).indices
    dropped = torch.ones(ranks.shape[:2], dtype=bool).scatter(1, best, False)
    return ranks.masked_fill(dropped[..., None], -torch.inf).flatten(1).topk(count, -1).indices


def missing(module):
    """A module's ``__getattr__``, for the kernels that are imported and must never be called."""

    def find(name):
        if name.startswith("__"):
            raise AttributeError(name)

        def kernel(*args, **kwargs):
            raise NotImplementedError(f"The stand-in device lacks {module}.{name}.")

        return kernel

    return find
