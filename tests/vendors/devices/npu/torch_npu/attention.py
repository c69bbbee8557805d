"""The kernels that write and read the KV cache."""

import torch
from any_device import attend

from .kernels import _spans, npu_interleave_rope, npu_rms_norm


def _store(cache, slots, rows):
    assert rows.shape[-1] == cache.shape[-1], (
        f"rows {tuple(rows.shape)} for cache {tuple(cache.shape)}"
    )
    kept, size = slots[slots >= 0].long(), cache.shape[1]
    cache[kept // size, kept % size] = rows[: len(slots)][slots >= 0]


def _npu_reshape_and_cache(key, value, key_cache, value_cache, slot_indices):
    _store(key_cache, slot_indices, key)
    _store(value_cache, slot_indices, value)


def npu_kv_rmsnorm_rope_cache(kv, weight, cos, sin, slots, rope_cache, latent_cache, epsilon, **_):
    latent = npu_rms_norm(kv[..., : len(weight)], weight, epsilon)[0]
    rope = npu_interleave_rope(kv[..., len(weight) :], cos, sin)
    _store(latent_cache, slots, latent[:, :, 0])
    _store(rope_cache, slots, rope[:, :, 0])
    return rope_cache, latent_cache, rope, latent


def _pages(cache, blocks, length, heads, block_size):
    assert length <= len(blocks) * block_size
    return cache[blocks[: -(-length // block_size)].long()].reshape(
        -1, heads, cache[0].numel() // block_size // heads
    )[:length]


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
    pre_tokens=None,
    **_,
):
    q = query.reshape(len(query), num_heads, -1)
    if query_rope is not None:
        q, key = (
            torch.cat([q, query_rope.reshape(len(q), num_heads, -1)], -1),
            torch.cat([key, key_rope], -1),
        )
    ends = actual_seq_lengths if input_layout.startswith("TND") else range(1, len(q) + 1)
    # For a graph they pad one of the two lists, and not always the other.
    lengths = [*map(int, actual_seq_lengths_kv), *[0] * len(ends)]
    assert ends[-1] == len(q) and not any(lengths[len(ends) :]), (ends, len(q), lengths)
    parts = []
    for i, (start, end) in enumerate(_spans(ends)):
        if block_table is None:
            k, v = (x[slice(*list(_spans(actual_seq_lengths_kv))[i])] for x in (key, value))
        else:
            # A graph's batch is padded with rows that have no pages.
            length, blocks = lengths[i], block_table[i : i + 1].flatten()
            k, v = (
                _pages(x, blocks, length if len(blocks) else 0, num_key_value_heads, block_size)
                for x in (key, value)
            )
        parts.append(attend(q[start:end], k, v, scale, sparse_mode in (3, 4), pre_tokens))
    out, log_sums = torch.cat([x for x, _ in parts]), torch.cat([x.T for _, x in parts])
    if input_layout.endswith(("_NTD", "_NBSD")):
        out = out.transpose(0, 1).contiguous()
    return out, log_sums[..., None]


def npu_attention_update(log_sums, outputs, update_type):
    """Joins the results for several spans of keys."""
    shares = torch.stack(log_sums).softmax(0)[..., None]
    return (shares * torch.stack(outputs).nan_to_num()).sum(0), None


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
        out, lse = attend(q[a:b], k[c:d], value[c:d], qk_scale, mask_type != "no_mask")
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


def npu_gather_pa_kv_cache(*caches_and_pages, seq_offset, key, value):
    paged_cache_load(*caches_and_pages, seq_starts=seq_offset, key=key, value=value)


def npu_fused_infer_attention_score_v2(
    *tensors, num_query_heads, softmax_scale=1.0, actual_seq_qlen=None, actual_seq_kvlen, **rest
):
    return npu_fused_infer_attention_score(
        *tensors,
        num_heads=num_query_heads,
        scale=softmax_scale,
        actual_seq_lengths=actual_seq_qlen,
        actual_seq_lengths_kv=actual_seq_kvlen,
        **rest,
    )


def _npu_flash_attention(query, key, value, seq_len, scale_value, out, **_):
    for a, b in _spans(seq_len.cumsum(0)):
        out[a:b] = attend(query[a:b], key[a:b], value[a:b], scale_value)[0]


def _npu_flash_attention_qlens(
    query, key_cache, value_cache, block_table, seq_len, context_lens, scale_value, out, **_
):
    size, heads = key_cache.shape[1:3]
    rows = zip(_spans(seq_len.cumsum(0)), block_table, context_lens.tolist(), strict=False)
    for (a, b), blocks, length in rows:
        seen = (_pages(x, blocks, length, heads, size) for x in (key_cache, value_cache))
        out[a:b] = attend(query[a:b], *seen, scale_value)[0]


def _npu_paged_attention(query, context_lens, **rest):
    ones = torch.ones(min(len(query), len(context_lens)))
    _npu_flash_attention_qlens(query, seq_len=ones, context_lens=context_lens, **rest)


def npu_scatter_pa_kv_cache(key, value, key_cache, value_cache, slot_mapping, **_):
    _npu_reshape_and_cache(key, value, key_cache, value_cache, slot_mapping)


def _npu_flash_attention_unpad(query, key, value, seq_len, scale_value, out, **_):
    """For pictures, as is the next."""
    out.copy_(npu_fusion_attention(query, key, value, seq_len.cumsum(0), scale=scale_value)[0])


def npu_fusion_attention(query, key, value, actual_seq_qlen, scale, **_):
    spans = _spans(actual_seq_qlen)
    return [
        torch.cat([attend(query[a:b], key[a:b], value[a:b], scale, False)[0] for a, b in spans])
    ]
