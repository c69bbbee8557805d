"""Routing and experts for unquantised mixture-of-experts layers."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from eagle_patch_reference.platform import upstream

_GATES: dict[str, Callable[[Tensor], Tensor]] = {
    "silu": functional.silu,
    "gelu": functional.gelu,
    "gelu_tanh": partial(functional.gelu, approximate="tanh"),
}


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
    weights = _route(layer, x, router_logits).to(x.dtype)
    inner = torch.einsum("th,eih->tei", x, layer.w13_weight)
    if layer.apply_router_weight_on_input:
        inner, weights = inner * weights[..., None], (weights != 0).to(x.dtype)
    inner = _activate(layer.activation, inner + getattr(layer, "w13_bias", 0))
    outputs = torch.einsum("tei,ehi->teh", inner, layer.w2_weight) + getattr(layer, "w2_bias", 0)
    return torch.einsum("te,teh->th", weights, outputs)


def _activate(activation: Any, x: Tensor) -> Tensor:
    name = getattr(activation, "value", activation)
    if name == "swigluoai":  # gpt-oss's
        gate, up = x[..., ::2].clamp(max=7), x[..., 1::2].clamp(-7, 7)
        return gate * (1.702 * gate).sigmoid() * (up + 1)
    gate, up = x.chunk(2, dim=-1)
    return _GATES[name](gate) * up


def _route(layer: Any, x: Tensor, logits: Tensor) -> Tensor:
    """Each token's weight for each expert, zero for those not chosen."""
    if route := layer.custom_routing_function:
        chosen, experts = route(x, logits, layer.top_k, layer.renormalize)
        return chosen.new_zeros(logits.shape).scatter(-1, experts.long(), chosen)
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
