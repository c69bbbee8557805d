"""vLLM's own PyTorch kernels for LoRA adapters, in place of those for a GPU."""

from unittest import mock

import torch

from support import release

_ADDING = "add_lora_embedding", "add_lora_linear", "add_lora_logits", "add_shrink", "add_expand"


def install():
    from vllm.lora.punica_wrapper.punica_cpu import PunicaWrapperCPU as Kernels
    from vllm.platforms import current_platform

    path = f"{Kernels.__module__}.{Kernels.__name__}"
    type(current_platform).get_punica_wrapper = classmethod(lambda cls: path)
    if release.within("0.17.0", "0.34.0"):
        _sit_out_dummy_runs_on_v2(Kernels)


def _sit_out_dummy_runs_on_v2(kernels):
    """Early ones do not name an adapter for each row, which only the GPU's kernels can bear."""
    from vllm.v1.worker.gpu.model_runner import GPUModelRunner as Runner

    kernels.__init__ = mock.patch.object(torch, "empty", torch.zeros)(kernels.__init__)
    kernels.token_mapping_meta = kernels.prompt_mapping_meta = mock.MagicMock()
    idle = dict.fromkeys(_ADDING, lambda *args, **kwargs: None)
    for name in ("_dummy_run", "profile_run"):
        setattr(Runner, name, mock.patch.multiple(kernels, **idle)(getattr(Runner, name)))
