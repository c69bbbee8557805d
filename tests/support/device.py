"""With ``EAGLE_PATCH_REFERENCE=0``, launches run on this machine's GPU, many side by side."""

import ctypes
import functools
import os
import random

IS_REAL = os.environ.get("EAGLE_PATCH_REFERENCE") == "0"
#: Triton would round float32 to 10 bits, and so tip the tiny models' narrow choices.
ENVIRONMENT = {"TRITON_F32_DEFAULT": "ieee"}
#: Left to size its cache, each launch would count its neighbours' memory as its own.
OPTIONS = {
    "gpu_memory_utilization": 0.02,
    "kv_cache_memory_bytes": 256 << 20,
    "mm_encoder_attn_backend": "TORCH_SDPA",  # the others refuse float32
    "additional_config": {"gdn_prefill_backend": "triton"},  # FlashInfer compiles for minutes
}
_LAG_MICROSECONDS = 20_000


def lag_at_times(llm):
    """Holds the GPU up before some steps, as a large model would, so that the host runs ahead."""
    import torch

    core, rng = llm.llm_engine, random.Random(0)
    step, enqueue = core.step, ctypes.CDLL("libcuda.so.1").cuLaunchHostFunc

    def late_step():
        if rng.random() < 0.3:
            stream = ctypes.c_void_p(torch.cuda.current_stream().cuda_stream)
            assert not enqueue(stream, ctypes.CDLL(None).usleep, ctypes.c_void_p(_LAG_MICROSECONDS))
        return step()

    core.step = late_step


def mend_allowed_tokens():
    """Stock vLLM's kernel has a race even without speculation, which would spoil the comparison."""
    from vllm.v1.worker.gpu.sample.logit_bias import _bias_kernel

    _bias_kernel.run = functools.partial(_bias_kernel.run, num_warps=1)
