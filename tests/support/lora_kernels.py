"""vLLM's own PyTorch kernels for one LoRA adapter, in place of those for a GPU."""

from unittest import mock

import torch

from support import release


def install():
    from vllm.lora.punica_wrapper.punica_cpu import PunicaWrapperCPU as Kernels
    from vllm.platforms import current_platform

    if release.INSTALL.is_for_cpu:  # whose own they are
        return
    path = f"{Kernels.__module__}.{Kernels.__name__}"
    type(current_platform).get_punica_wrapper = classmethod(lambda cls: path)
    Kernels._shrink_prefill = Kernels._shrink_decode = _shrink
    Kernels._expand_slice_prefill = Kernels._expand_slice_decode = _expand
    Kernels._expand_prefill = Kernels._expand_decode = _expand_whole
    if release.within("0.17.0", "0.34.0"):
        _sit_out_dummy_runs_on_v2(Kernels)


def _shrink(kernels, y, x, weights, scale):
    """vLLM's kernels branch in Python, which a graph would not repeat. This reads one buffer."""
    # Not `[:n, None]`, which makes torch 2.7 compile for one number of tokens.
    is_adapted = kernels._token_lora_indices[: x.shape[0]].unsqueeze(1) == 0
    y.copy_(scale * is_adapted * (x @ weights[0, 0].T))


def _expand(kernels, y, x, weights, start, size, add_inputs):
    y[:, start : start + size] += x @ weights[0, 0].T


def _expand_whole(kernels, y, x, weights, add_inputs):
    _expand(kernels, y, x, weights, 0, weights.shape[-2], add_inputs)


def _sit_out_dummy_runs_on_v2(kernels):
    """Early ones do not name an adapter for each row, which only the GPU's kernels can bear."""
    from vllm.v1.worker.gpu.model_runner import GPUModelRunner as Runner

    kernels.__init__ = mock.patch.object(torch, "empty", torch.zeros)(kernels.__init__)
    kernels.token_mapping_meta = kernels.prompt_mapping_meta = mock.MagicMock()
    for name in ("_dummy_run", "profile_run"):
        idle = mock.patch.object(kernels, "add_lora_logits", lambda *args, **kwargs: None)
        setattr(Runner, name, idle(getattr(Runner, name)))
