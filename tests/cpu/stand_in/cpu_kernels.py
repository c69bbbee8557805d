"""Plain PyTorch in place of the compiled kernels of vLLM's CPU build, beside its CUDA wheel.

From 0.20 that build has its own kernels for speculation. Their Triton twins are interpreted.
"""

import functools
import importlib.util
import itertools
import multiprocessing
import os
import sys
from unittest import mock

import torch
from torch.nn.functional import scaled_dot_product_attention


def get_scheduler_metadata(requests, heads, kv_heads, *_):
    return torch.tensor([heads, kv_heads])


def cpu_attn_reshape_and_cache(key, value, keys, values, slots, *_):
    (tokens,) = (slots[: len(key)] >= 0).nonzero(as_tuple=True)
    blocks, offsets = slots[tokens] // keys.shape[2], slots[tokens] % keys.shape[2]
    keys[blocks, :, offsets], values[blocks, :, offsets] = key[tokens], value[tokens]


def cpu_attention_with_kv_cache(query, keys, values, output, starts, lengths, scale, causal, *rest):
    table, planned_for = [x for x in rest if torch.is_tensor(x)][:2]
    assert planned_for.tolist() == [query.shape[1], keys.shape[1]], "planned for other heads"
    assert causal and rest[1] == -1, "the stand-in has only full, causal attention"
    for row, (start, end) in enumerate(itertools.pairwise(starts.tolist())):
        length = int(lengths[row])
        blocks = table[row, : -(-length // keys.shape[2])]
        k, v = (x[blocks].transpose(0, 1).flatten(1, 2)[:, :length] for x in (keys, values))
        is_seen = torch.arange(length) <= torch.arange(length - end + start, length)[:, None]
        q = query[start:end].transpose(0, 1)
        attended = scaled_dot_product_attention(q, k, v, is_seen, scale=scale, enable_gqa=True)
        output[start:end] = attended.transpose(0, 1)


def compute_slot_mapping_kernel_impl(starts, positions, table, slots, block_size):
    rows = torch.repeat_interleave(starts.diff())
    positions = positions[: len(rows)]
    slots[: len(rows)] = table[rows, positions // block_size] * block_size + positions % block_size


def gelu_quick(output, x):
    output.copy_(x * torch.sigmoid(1.702 * x))


def cpu_topk_topp_exact(logits, k, p):
    from vllm.v1.sample.ops.topk_topp_sampler import apply_top_k_top_p_pytorch

    logits.copy_(apply_top_k_top_p_pytorch(logits, k, p))


def init_cpu_memory_env(nodes):
    pass


@functools.cache
def install():
    for kernel in (
        *(get_scheduler_metadata, cpu_attn_reshape_and_cache, cpu_attention_with_kv_cache),
        *(compute_slot_mapping_kernel_impl, gelu_quick, cpu_topk_topp_exact, init_cpu_memory_env),
    ):
        setattr(torch.ops._C, kernel.__name__, kernel)
    from vllm.v1.worker.cpu_worker import CPUWorker

    # 0.18 insists on these two libraries, which only make it faster.
    preloaded = mock.patch.dict(os.environ, LD_PRELOAD="libtcmalloc libiomp")
    CPUWorker.init_device = preloaded(CPUWorker.init_device)
    # 0.20 spawns a worker even for one rank, which takes longer than the launch.
    fork = multiprocessing.get_context("fork")
    multiprocessing.get_context = lambda method=None: fork
    # Unlike a spawned worker, it has imported this before vLLM swaps in one that pins no memory.
    if hasattr(lora := sys.modules.get("vllm.lora.punica_wrapper.utils"), "async_tensor_h2d"):
        lora.async_tensor_h2d = sys.modules["vllm.utils.torch_utils"].async_tensor_h2d
    if os.environ.get("TRITON_INTERPRET"):
        from vllm.v1.sample.ops import topk_topp_sampler

        from eagle_patch_reference.platform import triton_launches, triton_speed

        topk_topp_sampler.HAS_TRITON = False  # as on the real build
        triton_speed.hasten()
        triton_launches.install()
        if importlib.util.find_spec("vllm.v1.worker.cpu_model_runner"):
            from vllm.v1.worker.cpu_model_runner import CPUModelRunner

            CPUModelRunner._postprocess_triton = lambda runner: None
