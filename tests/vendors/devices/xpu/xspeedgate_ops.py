"""The expert kernels that Kunlun uses below 200 tokens a batch, its cache gather, and YaRN."""

import torch
from any_device import rotate


def _experts(x, w1, w2, weights, _, ids, __):
    gate, up = torch.einsum("th,tkih->tki", x, w1[ids]).chunk(2, -1)
    return torch.einsum("tki,tkhi,tk->tkh", torch.nn.functional.silu(gate) * up, w2[ids], weights)


def _gather(src_cache, dst, block_table, cu_seq_lens, seq_starts, **_):
    spans = zip(block_table, seq_starts.tolist(), cu_seq_lens.diff().tolist(), strict=False)
    rows = torch.cat([src_cache[x.long()].flatten(0, 1)[s : s + n] for x, s, n in spans])
    dst[: len(rows)] = rows


def _rotate(positions, query, key, head_size, cos_sin_cache, is_neox_style, **_):
    query, key = query.contiguous().clone(), key.contiguous().clone()
    rotate(positions, query, key, head_size, cos_sin_cache, is_neox_style)
    return query, key


ops = torch.ops.xspeedgate_ops
ops.moe_pre_small = lambda ids, *a, **k: (ids.long(), None, None)
ops.moe_active_expert_balance = lambda *a: None
ops.fused_moe = _experts
ops.gather_and_maybe_dequant_cache = _gather
ops.flashinfer_rotary_embedding = _rotate
