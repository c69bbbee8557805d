"""The kernels that route tokens through a mixture of experts."""

import torch
from any_device import best_in_best_groups

from .kernels import _spans


def _gate(
    logits, k, k_group, group_count, renorm, norm_type, routed_scaling_factor, bias_opt=None, **_
):
    scores = logits.float().sigmoid() if norm_type else logits.float().softmax(-1)
    ids = best_in_best_groups(
        scores if bias_opt is None else scores + bias_opt, group_count, k_group, k
    )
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


def npu_moe_gating_top_k_softmax(x, finished, k):
    return *x.softmax(-1).topk(k, -1), None


def npu_moe_gating_top_k(logits, k, bias=None, **rest):
    return _gate(logits, k, bias_opt=bias, **rest)


npu_moe_init_routing_v2 = _route
#: Those in vllm-ascend's own compiled extension, torch.ops._C_ascend.
EXTENSION = {"moe_gating_top_k": _gate, "npu_moe_init_routing_custom": _route}
