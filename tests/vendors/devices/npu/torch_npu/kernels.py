"""Norms, activations, rotary embeddings and products."""

import itertools

import torch
import torch.nn.functional as F
from any_device import rotate


def npu_rms_norm(x, weight, epsilon=1e-6):
    scale = (x.float().square().mean(-1, keepdim=True) + epsilon).rsqrt()
    return (x * scale).to(x.dtype) * weight, scale


def npu_add_rms_norm(x, residual, weight, epsilon=1e-6):
    total = x + residual
    return *npu_rms_norm(total, weight, epsilon), total


def gemma_rms_norm(x, weight, epsilon=1e-6):
    return npu_rms_norm(x, 1 + weight, epsilon)


def npu_swiglu(x, dim=-1):
    gate, up = x.chunk(2, dim)
    return F.silu(gate) * up


def npu_fast_gelu(x):
    return x * torch.sigmoid(1.702 * x)


def _turn(x, cos, sin):
    a, b = x.chunk(2, -1)
    return x * cos + torch.cat([-b, a], -1) * sin


def npu_apply_rotary_pos_emb(query, key, cos, sin):
    return _turn(query, cos, sin), _turn(key, cos, sin)


def npu_interleave_rope(x, cos, sin):
    return _turn(torch.cat([x[..., ::2], x[..., 1::2]], -1), cos, sin)


def _npu_rotary_embedding(positions, query, key, head_size, table, is_neox):
    rotate(positions, query, key, table.shape[-1], table, is_neox)  # it is given only that part


def npu_transpose_batchmatmul(x, weight, perm_x1=(0, 1, 2), perm_y=(0, 1, 2), **_):
    return torch.bmm(x.permute(perm_x1), weight).permute(perm_y)


def npu_format_cast(tensor, layout):
    return tensor


def _npu_matmul_add_fp32(*args):
    pass  # a warm-up


def _spans(ends):
    return itertools.pairwise([0, *map(int, ends)])


def npu_top_k_top_p(logits, p, k):
    ranked, order = logits.sort(-1, descending=True)
    if k is not None:
        ranked.masked_fill_(torch.arange(ranked.shape[1]) >= k[:, None], -torch.inf)
    if p is not None:
        shares = ranked.softmax(-1)
        ranked.masked_fill_(shares.cumsum(-1) - shares >= p[:, None], -torch.inf)
    return logits.scatter(1, order, ranked)
