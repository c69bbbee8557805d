"""Which kernel serves a device."""

import logging
import os
import sys
from typing import Any

import torch

from eagle_patch_ops import compiled, library, portable
from eagle_patch_ops.compiled import Kernel

logger = logging.getLogger("vllm.eagle_patch")

_chosen: dict[torch.device, Kernel] = {}


def live_kernel(device: Any = "cpu") -> str:
    """``"compiled"`` or ``"portable"``: what the op runs for tensors on ``device``."""
    placed = torch.empty(0, device=device).device
    return "portable" if kernel_for(placed) is portable.prepare else "compiled"


def kernel_for(device: torch.device) -> Kernel:
    if device not in _chosen:
        if device.type == "cuda" and torch.cuda.is_current_stream_capturing():
            return portable.prepare  # the self-check has to read its result
        _chosen[device] = _choose(device)
    return _chosen[device]


def _choose(device: torch.device) -> Kernel:
    if device.type != "cpu" and not (device.type == "cuda" and _is_nvidia()):
        return portable.prepare
    try:
        entry = library.load(f"prepare-{device.type}").eagle_patch_prepare
        launch = entry if device.type == "cpu" else compiled.on_current_stream(entry, device)
        kernel = compiled.kernel(launch, device)
        if not _agrees_with_portable(kernel, device):
            raise RuntimeError("the compiled kernel's results are wrong")
    except (OSError, RuntimeError) as error:
        logger.warning("The next-token op runs as torch calls on %s: %s.", device, error)
        return portable.prepare
    return kernel


def vllms_kernel_runs() -> bool:
    """From 0.12 vLLM has its own. Ours was measured faster only against Triton's interpreter."""
    from vllm.platforms import current_platform
    from vllm.triton_utils import HAS_TRITON

    # Triton may be installed beside vLLM's CPU build, but has no CPU to compile for.
    is_compiled = os.environ.get("TRITON_INTERPRET") != "1" and not current_platform.is_cpu()
    return bool(HAS_TRITON and is_compiled)


def _is_nvidia() -> bool:
    """ROCm's and Kunlun's devices call themselves ``cuda`` too."""
    if "vllm.platforms" in sys.modules:
        platform = sys.modules["vllm.platforms"].current_platform
        return bool(platform.is_cuda() and not platform.is_out_of_tree())
    return torch.version.cuda is not None


def _agrees_with_portable(kernel: Kernel, device: torch.device) -> bool:
    sampled = torch.tensor([[1, 2, -1], [-1, 3, 4], [5, 99, 6], [-1, -1, -1]], device=device)
    backup = torch.arange(10, 14, dtype=torch.int32, device=device)
    for discard, count in ((backup == 12, None), (backup[:1] - 10, 1)):
        arguments = sampled, discard, count, backup, 50
        if not all(map(torch.equal, kernel(*arguments), portable.prepare(*arguments))):
            return False
    return True
