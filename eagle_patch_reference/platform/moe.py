"""Routing and experts for unquantised mixture-of-experts layers."""

from functools import partial
from typing import Any

import torch
from torch import Tensor

from eagle_patch_reference.platform import upstream


def install() -> None:
    method = upstream.find(
        "UnquantizedFusedMoEMethod",
        "vllm.model_executor.layers.fused_moe.unquantized_fused_moe_method",
        "vllm.model_executor.layers.fused_moe.layer",
    )
    if hasattr(method, "is_monolithic"):  # a monolithic method does its own routing
        method.is_monolithic = True
        method.apply_monolithic = _apply
        method._select_monolithic = lambda instance: partial(_apply, instance)
    else:
        method.apply = _apply


def _apply(method: Any, layer: Any, x: Tensor, router_logits: Tensor, **routing: Any) -> Tensor:
    """Run every expert on every token and mix the results: slow, but free of branches."""
    gate, up = torch.einsum("th,eih->tei", x, layer.w13_weight).chunk(2, dim=-1)
    outputs = torch.einsum("tei,ehi->teh", torch.nn.functional.silu(gate) * up, layer.w2_weight)
    return torch.einsum("te,teh->th", _route(layer, router_logits).to(x.dtype), outputs)


def _route(layer: Any, logits: Tensor) -> Tensor:
    """Each token's weight for each expert, zero for those not chosen."""
    scores = (
        logits.float().sigmoid() if layer.scoring_func == "sigmoid" else logits.float().softmax(-1)
    )
    bias = layer.e_score_correction_bias
    ranking = scores if bias is None else scores + bias
    if layer.use_grouped_topk:
        groups = ranking.unflatten(-1, (layer.num_expert_group, -1))
        # V2 ranks a group by its best expert, V3 by its best two.
        group_scores = groups.topk(1 if bias is None else 2).values.sum(-1)
        dropped = ~_top(group_scores, layer.topk_group)
        ranking = groups.masked_fill(dropped[..., None], -torch.inf).flatten(-2)
    weights = scores * _top(ranking, layer.top_k)
    if layer.renormalize:
        weights = weights / weights.sum(-1, keepdim=True)
    return weights * getattr(layer, "routed_scaling_factor", 1.0)


def _top(scores: Tensor, k: int) -> Tensor:
    return torch.zeros_like(scores, dtype=torch.bool).scatter(-1, scores.topk(k).indices, True)
