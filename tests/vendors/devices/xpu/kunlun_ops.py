"""The kernels that vllm-kunlun calls for unquantised models, in plain PyTorch."""

import itertools

import torch
from any_device import attend, best_in_best_groups, missing, rotate

__getattr__ = missing(__name__)
rotary_embedding = rotate


def rmsnorm(x, weight, output, eps):
    output.copy_(torch.nn.functional.rms_norm(x, weight.shape, weight, eps))


def add_rmsnorm(x, y, residual_output, weight, eps, output):
    rmsnorm(residual_output.copy_(x + y), weight, output, eps)


def swiglu(x, y):
    gate, up = x.chunk(2, -1)
    y.copy_(torch.nn.functional.silu(gate) * up)


def reshape_and_cache_flash(key, value, key_cache, value_cache, slots, **_):
    keep, size = (slots >= 0).nonzero()[:, 0], key_cache.shape[2]
    for cache, rows in ((key_cache, key), (value_cache, value)):
        cache[slots[keep] // size, :, slots[keep] % size] = rows[keep]


def concat_and_cache_mla(kv_c, k_pe, slot_mapping, kv_cache):
    kv_cache.flatten(0, 1)[slot_mapping] = torch.cat([kv_c, k_pe], -1)


def _attend(q, k, v, scale=None, window=-1):
    return attend(q, k, v, scale or q.shape[-1] ** -0.5, window=max(window, 0))[0]


def _pages(cache, blocks, length):
    return cache[blocks.long()].transpose(1, 2).flatten(0, 1)[: int(length)]


def prefill_attention(
    q,
    k,
    v,
    out,
    context_qlen_lod_cpu,
    block_table=None,
    context_kvlen_lod_cpu=None,
    swa_left=-1,
    **_,
):
    for i, (a, b) in enumerate(itertools.pairwise(context_qlen_lod_cpu.tolist())):
        if block_table is None:
            seen = k[a:b], v[a:b]
        else:
            seen = (_pages(x, block_table[i], context_kvlen_lod_cpu.diff()[i]) for x in (k, v))
        out[a:b] = _attend(q[a:b], *seen, window=swa_left)


def attention(q, k_cache, v_cache, out, is_causal, context_seq_lod_cpu, softmax_lse, alpha, **_):
    """Latent prefill. It is given one set of spans, for the queries and the keys alike.

    The plugin's ``alpha`` is DeepSeek-V3's YaRN scale, so we take it for a factor of the usual one.
    """
    for a, b in itertools.pairwise(context_seq_lod_cpu.tolist()):
        seen = k_cache[a:b], v_cache[a:b]
        out[a:b], softmax_lse[:, a:b] = attend(q[a:b], *seen, alpha / q.shape[-1] ** 0.5, is_causal)


def speculative_attention(
    out, q, k_cache, v_cache, context_lens_cpu, qlen, block_tables, max_window_size=-1, **_
):
    """As in the newer builds. The plugin calls one without ``max_window_size`` in another way."""
    for i, length in enumerate(context_lens_cpu):
        rows, seen = slice(i * qlen, (i + 1) * qlen), (k_cache, v_cache)
        seen = (_pages(x, block_tables[i], length) for x in seen)
        out[rows] = _attend(q.flatten(0, -3)[rows], *seen, window=max_window_size)


_decode = speculative_attention


def paged_attention(*latent, x=None, **dense):
    if not latent:
        _decode(q=x, qlen=1, **dense)
        return
    out, q, cache, _, blocks, lengths, *_, rank, _, scale = latent
    for i, length in enumerate(lengths):
        seen = _pages(cache, blocks[i], length)
        out[i] = _attend(q[i], seen, seen[..., :rank], scale)


def moe_softmax_topk_norm(x, normed_score, topk_index, *a, **k):
    weights, topk_index[...] = x.softmax(-1).topk(topk_index.shape[1], -1)
    normed_score.copy_(weights / weights.sum(-1, keepdim=True))


def moe_sigmoid_group_topk_norm(x, topk_index, norm_score, bias, scale, n_group, topk_group, **_):
    ids = best_in_best_groups(x.sigmoid() + bias, n_group, topk_group, topk_index.shape[1])
    topk_index.copy_(ids)
    weights = x.sigmoid().gather(1, ids)
    norm_score.copy_(weights / weights.sum(-1, keepdim=True) * scale)


def rejection_greedy_sample(output, ends, drafts, best, bonus, is_greedy, width):
    for row, (a, b) in enumerate(itertools.pairwise([0, *ends.tolist()])):
        kept = int((drafts[a:b] == best[a:b]).cumprod(0).sum())
        output[row, : kept + 1] = torch.cat([best[a:b], bonus[row, None]])[: kept + 1]
