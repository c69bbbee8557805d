"""The kernels that vllm-ascend calls for unquantised models, in plain PyTorch.

They are checked end to end: with no draft, each target must give Transformers' tokens.
"""

import itertools

import torch
import torch.nn.functional as F


def npu_rms_norm(x, weight, epsilon=1e-6):
    scale = (x.float().square().mean(-1, keepdim=True) + epsilon).rsqrt()
    return (x * scale).to(x.dtype) * weight, scale


def npu_add_rms_norm(x, residual, weight, epsilon=1e-6):
    total = x + residual
    return *npu_rms_norm(total, weight, epsilon), total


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


def _npu_rotary_embedding(positions, query, key, head_size, table, neox):
    cos, sin = table[positions, None].chunk(2, -1)
    for x in (query, key):
        heads = x.view(len(x), -1, head_size)
        a, b = heads.chunk(2, -1) if neox else (heads[..., ::2], heads[..., 1::2])
        a[...], b[...] = a * cos - b * sin, b * cos + a * sin


def _store(cache, slots, rows):
    assert rows.shape[-1] == cache.shape[-1], (
        f"rows {tuple(rows.shape)} for cache {tuple(cache.shape)}"
    )
    cache.flatten(0, 1)[slots[slots >= 0].long()] = rows[slots >= 0]


def _npu_reshape_and_cache(key, value, key_cache, value_cache, slot_indices):
    _store(key_cache, slot_indices, key)
    _store(value_cache, slot_indices, value)


def npu_kv_rmsnorm_rope_cache(kv, weight, cos, sin, slots, rope_cache, latent_cache, epsilon, **_):
    latent = npu_rms_norm(kv[..., : len(weight)], weight, epsilon)[0]
    rope = npu_interleave_rope(kv[..., len(weight) :], cos, sin)
    _store(latent_cache, slots, latent[:, :, 0])
    _store(rope_cache, slots, rope[:, :, 0])
    return rope_cache, latent_cache, rope, latent


def _attend(q, k, v, scale, causal=True):
    """[tokens, heads, size] each. The last query sees every key."""
    k, v = (x.repeat_interleave(q.shape[1] // x.shape[1], 1) for x in (k, v))
    scores = torch.einsum("qhd,khd->hqk", q.float(), k.float()) * scale
    if causal:
        scores.masked_fill_(
            torch.ones(len(q), len(k), dtype=bool).triu(len(k) - len(q) + 1), -torch.inf
        )
    return torch.einsum("hqk,khd->qhd", scores.softmax(-1), v.float()).to(
        q.dtype
    ), scores.logsumexp(-1)


def _pages(cache, blocks, length, heads, block_size):
    assert length <= len(blocks) * block_size
    return cache[blocks[: -(-length // block_size)].long()].reshape(
        -1, heads, cache[0].numel() // block_size // heads
    )[:length]


def _spans(ends):
    return itertools.pairwise([0, *map(int, ends)])


def npu_fused_infer_attention_score(
    query,
    key,
    value,
    *,
    num_heads,
    num_key_value_heads,
    input_layout,
    scale,
    actual_seq_lengths_kv,
    actual_seq_lengths=None,
    block_table=None,
    block_size=0,
    query_rope=None,
    key_rope=None,
    sparse_mode=0,
    **_,
):
    q = query.reshape(len(query), num_heads, -1)
    if query_rope is not None:
        q, key = (
            torch.cat([q, query_rope.reshape(len(q), num_heads, -1)], -1),
            torch.cat([key, key_rope], -1),
        )
    ends = actual_seq_lengths if input_layout.startswith("TND") else range(1, len(q) + 1)
    assert ends[-1] == len(q) and len(ends) == len(actual_seq_lengths_kv), (
        ends,
        len(q),
        actual_seq_lengths_kv,
    )
    parts = []
    for i, (start, end) in enumerate(_spans(ends)):
        if block_table is None:
            k, v = (x[slice(*list(_spans(actual_seq_lengths_kv))[i])] for x in (key, value))
        else:
            length = int(actual_seq_lengths_kv[i])
            k, v = (
                _pages(x, block_table[i], length, num_key_value_heads, block_size)
                for x in (key, value)
            )
        parts.append(_attend(q[start:end], k, v, scale, sparse_mode == 3)[0])
    out = torch.cat(parts)
    if input_layout.endswith(("_NTD", "_NBSD")):
        out = out.transpose(0, 1).contiguous()
    return out, None


def ring_mla(
    *,
    q_nope,
    q_rope,
    k_nope,
    k_rope,
    value,
    seqlen,
    pre_out,
    prev_lse,
    qk_scale,
    mask_type,
    output,
    softmax_lse,
    **_,
):
    q, k = torch.cat([q_nope, q_rope], -1), torch.cat([k_nope, k_rope], -1)
    q_lens, k_lens = seqlen if seqlen.ndim == 2 else (seqlen, seqlen)
    for (a, b), (c, d) in zip(_spans(q_lens.cumsum(0)), _spans(k_lens.cumsum(0)), strict=False):
        if c == d:
            continue
        out, lse = _attend(q[a:b], k[c:d], value[c:d], qk_scale, mask_type != "no_mask")
        if pre_out is not None:
            share = (lse - prev_lse[:, a:b]).sigmoid().T[..., None]
            out, lse = share * out + (1 - share) * pre_out[a:b], lse.logaddexp(prev_lse[:, a:b])
        output[a:b], softmax_lse[:, a:b] = out, lse


def paged_cache_load(key_cache, value_cache, block_table, lengths, *, seq_starts, key, value):
    for cache, out in ((key_cache, key), (value_cache, value)):
        rows = zip(block_table, seq_starts.tolist(), lengths.tolist(), strict=False)
        out.copy_(
            torch.cat([cache[blocks.long()].flatten(0, 1)[s : s + n] for blocks, s, n in rows])
        )


def npu_transpose_batchmatmul(x, weight, perm_x1=(0, 1, 2), perm_y=(0, 1, 2), **_):
    return torch.bmm(x.permute(perm_x1), weight).permute(perm_y)


def npu_format_cast(tensor, layout):
    return tensor


def _npu_matmul_add_fp32(*args):
    pass  # a warm-up


def _gate(
    logits, k, k_group, group_count, renorm, norm_type, routed_scaling_factor, bias_opt=None, **_
):
    scores = logits.float().sigmoid() if norm_type else logits.float().softmax(-1)
    ranked = (scores if bias_opt is None else scores + bias_opt).unflatten(-1, (group_count, -1))
    best = ranked.topk(2, -1).values.sum(-1).topk(k_group, -1).indices
    dropped = torch.ones(ranked.shape[:2], dtype=bool).scatter(1, best, False)
    ids = ranked.masked_fill(dropped[..., None], -torch.inf).flatten(1).topk(k, -1).indices
    weights = scores.gather(1, ids)
    if renorm or norm_type:
        weights = weights / weights.sum(-1, keepdim=True)
    return (weights * routed_scaling_factor).to(logits.dtype), ids.int(), None


def _route(x, ids, expert_num, **_):
    order = ids.flatten().argsort(stable=True)
    return (
        x[order // ids.shape[1]],
        order.argsort().int(),
        ids.flatten().bincount(minlength=expert_num),
        None,
    )


def npu_grouped_matmul(x, weight, group_list, group_list_type=0, **_):
    ends = group_list.cumsum(0) if group_list_type else group_list
    return [torch.cat([x[0][a:b] @ w for (a, b), w in zip(_spans(ends), weight[0], strict=False)])]


def npu_moe_token_unpermute(permuted_tokens, sorted_indices, probs):
    return (
        (permuted_tokens[sorted_indices.long()].unflatten(0, probs.shape) * probs[..., None])
        .sum(1)
        .to(permuted_tokens.dtype)
    )


#: What vllm-ascend's own compiled extension provides, as torch.ops._C_ascend.
EXTENSION = {"moe_gating_top_k": _gate, "npu_moe_init_routing_custom": _route}
