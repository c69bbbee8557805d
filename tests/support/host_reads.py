"""Counts the places where a step would wait for the device, if there were one.

On the reference platform every tensor is the host's. So this follows which ones were made for the
host, and takes all others for the device's.
"""

import sys
from collections import Counter

import torch
from torch.utils._pytree import tree_leaves

from eagle_patch_reference import engine

_READS = {"item", "tolist", "cpu", "numpy", "nonzero", "__bool__", "__int__", "__index__"}
#: They stand in for kernels, which read on the device.
_KERNELS = ("eagle_patch_reference.", "triton.", "eagle_patch_ops.")


def _is_hosts(tensor):
    storage = tensor.untyped_storage()
    # Memory that is shared with NumPy cannot be resized.
    return getattr(storage, "is_hosts", not storage.resizable())


class HostReads(torch.overrides.TorchFunctionMode):
    def __init__(self):
        super().__init__()
        self.by_place = Counter()

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        result = function(*args, **kwargs)
        caller = sys._getframe(1)
        module, name = caller.f_globals.get("__name__", ""), getattr(function, "__name__", "")
        if name not in _READS and not isinstance(result, torch.Tensor):
            return result
        inputs = [x for x in tree_leaves((args, kwargs)) if isinstance(x, torch.Tensor)]
        # Code that means the host says "cpu". For the device, it passes the worker's object.
        devices = (*args[1:], kwargs.get("device")) if name == "to" else (kwargs.get("device"),)
        to_device = any(isinstance(x, torch.device) for x in devices)
        to_host = name == "cpu" or any(isinstance(x, str) and x == "cpu" for x in devices)
        if module.startswith(_KERNELS) and (to_host or name in _READS):
            return result

        waits = name in _READS or (name == "to" and to_host and not kwargs.get("non_blocking"))
        if waits and not _is_hosts(inputs[0]):
            self.by_place[f"{module}.{caller.f_code.co_name}"] += 1
        if isinstance(result, torch.Tensor):
            is_view = any(result.untyped_storage() is x.untyped_storage() for x in inputs)
            if is_view and not (to_device or to_host):
                return result
            if is_view:  # a transfer, which makes no copy here
                result = result.clone()
            is_hosts = to_host or (not to_device and all(map(_is_hosts, inputs)))
            result.untyped_storage().is_hosts = is_hosts
        return result


class PendingCopies(HostReads):
    """Notes the copies from the host that a device would make only when it got that far."""

    def __init__(self):
        super().__init__()
        self.pending = []

    def __torch_function__(self, function, types, args=(), kwargs=None):
        name = getattr(function, "__name__", "")
        if name in ("copy_", "to") and (kwargs or {}).get("non_blocking"):
            source = args[name == "copy_"]
            if _is_hosts(source):
                callers = (sys._getframe(depth).f_code.co_name for depth in (2, 1))
                self.pending.append((".".join(callers), source, source.clone()))
        return super().__torch_function__(function, types, args, kwargs)

    def changed(self):
        return [place for place, source, then in self.pending if not source.equal(then)]


def per_step(options, pair, hand_over_drafts):
    """By place, the reads in each step that only decodes. Call it in a process of its own."""
    from vllm import SamplingParams

    sampling = SamplingParams(temperature=0, max_tokens=len(pair.completions[0]), detokenize=False)
    with HostReads() as reads:
        core = engine.start(options).llm_engine
        for number, prompt in enumerate(pair.prompts):
            core.add_request(str(number), {"prompt_token_ids": prompt}, sampling)
        steps = []
        for _ in range(5):
            reads.by_place.clear()
            core.step()
            if hand_over_drafts:  # as the engine's own process does
                core.engine_core.engine_core.post_step(True)
            steps.append(reads.by_place.copy())
    return steps[2:]
