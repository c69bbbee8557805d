"""Parts that are added to vLLM's EAGLE-3 head for Llama, with hooks that Dynamo can trace."""

from typing import Any

import torch
from vllm.config import get_current_vllm_config
from vllm.model_executor.layers.layernorm import RMSNorm

from eagle_patch.patches.heads.models.layers import llama_layer


def add_later_layers(head: Any, first_number: int) -> None:
    """vLLM's model calls only the first, which now calls the others."""
    layers, config = head.model.layers, get_current_vllm_config()
    quantisation = config.quant_config if hasattr(head.config, "quantization_config") else None
    for number in range(1, head.config.num_hidden_layers):
        prefix = f"model.layers.{first_number + number}"
        layers.append(llama_layer(config, head.config, quantisation, prefix))
    layers[0].later_layers = tuple(layers[1:])
    layers[0].register_forward_hook(_run_later_layers)


def _run_later_layers(first: Any, args: tuple[Any, ...], output: Any) -> Any:
    for layer in first.later_layers:
        output = layer(args[0], *output)
    return output


def add_qk_norms(head: Any) -> None:
    """They act on the projection's output, since the rotary module may be the target's too."""
    for layer in head.model.layers:
        attention = layer.self_attn
        attention.q_norm = RMSNorm(attention.head_dim, head.config.rms_norm_eps)
        attention.k_norm = RMSNorm(attention.head_dim, head.config.rms_norm_eps)
        attention.qkv_proj.owner = (attention,)  # in a tuple, so that it is no submodule
        attention.qkv_proj.register_forward_hook(_norm_queries_and_keys)


def _norm_queries_and_keys(projection: Any, args: object, output: tuple[Any, Any]) -> Any:
    (attention,), (qkv, bias) = projection.owner, output
    q, k, v = qkv.split([attention.q_size, attention.kv_size, attention.kv_size], dim=-1)
    q = attention.q_norm(q.reshape(-1, attention.head_dim).contiguous()).view(q.shape)
    k = attention.k_norm(k.reshape(-1, attention.head_dim).contiguous()).view(k.shape)
    return torch.cat([q, k, v], dim=-1), bias
