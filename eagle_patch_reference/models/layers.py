"""A draft's decoder layer, with the tensor names of published checkpoints.

A draft is run here for all starting positions at once. At step ``j``, row ``t`` holds the ``j``-th
token drafted from position ``t``. It attends to the first step's rows up to ``t``, and to its own
row in the later steps: what an engine's cache holds once rejected tokens are gone.
"""

from typing import Any

import torch
from torch import Tensor, nn

#: One layer's keys and values, for each step so far.
Cache = list[tuple[Tensor, Tensor]]


def _attend(query: Tensor, cache: Cache, window: int | None) -> Tensor:
    (first_key, first_value), *later = cache
    length = query.shape[2]
    everything = torch.ones(length, length, dtype=torch.bool)
    hidden = everything.triu(1) | everything.tril(len(later) - (window or 1 << 30))
    scores = [(query @ first_key.mT).masked_fill(hidden, -torch.inf)]
    scores += [(query * key).sum(-1, keepdim=True) for key, _ in later]
    weights = torch.cat(scores, dim=-1).softmax(-1)
    output = weights[..., :length] @ first_value
    for step, (_, value) in enumerate(later):
        output = output + weights[..., length + step, None] * value
    return output.transpose(1, 2).flatten(2)


def _rotate(x: Tensor, step: int, base: float) -> Tensor:
    length, size = x.shape[-2:]
    angles = (torch.arange(length) + step)[:, None] * base ** (-torch.arange(0, size, 2) / size)
    cos, sin = angles.cos().to(x.dtype), angles.sin().to(x.dtype)
    a, b = x.chunk(2, dim=-1)
    return torch.cat([a * cos - b * sin, b * cos + a * sin], dim=-1)


class Attention(nn.Module):
    def __init__(self, config: dict[str, Any], input_size: int, qkv_bias: bool, o_bias: bool):
        super().__init__()
        hidden, self.heads = config["hidden_size"], config["num_attention_heads"]
        self.size = config.get("head_dim") or hidden // self.heads
        self.window = config.get("sliding_window")
        self.theta = config["rope_theta"]
        kv_size = config["num_key_value_heads"] * self.size
        self.q_proj = nn.Linear(input_size, self.heads * self.size, bias=qkv_bias)
        self.k_proj = nn.Linear(input_size, kv_size, bias=qkv_bias)
        self.v_proj = nn.Linear(input_size, kv_size, bias=qkv_bias)
        self.o_proj = nn.Linear(self.heads * self.size, hidden, bias=o_bias)
        is_qwen3 = config["model_type"] == "qwen3"
        self.q_norm = rms_norm(config, self.size) if is_qwen3 else nn.Identity()
        self.k_norm = rms_norm(config, self.size) if is_qwen3 else nn.Identity()

    def forward(self, x: Tensor, cache: Cache) -> Tensor:
        query = _rotate(self.q_norm(self._split(self.q_proj(x))), len(cache), self.theta)
        key = _rotate(self.k_norm(self._split(self.k_proj(x))), len(cache), self.theta)
        cache.append((key, self._split(self.v_proj(x))))
        return self.o_proj(_attend(query * self.size**-0.5, cache, self.window))

    def _split(self, x: Tensor) -> Tensor:
        x = x.unflatten(-1, (-1, self.size)).transpose(1, 2)
        return x.repeat_interleave(self.heads // x.shape[1], dim=1)


class LatentAttention(nn.Module):
    """DeepSeek's (MLA), with plain rotary positions."""

    def __init__(self, config: dict[str, Any], input_size: int) -> None:
        super().__init__()
        self.heads, self.theta = config["num_attention_heads"], config["rope_theta"]
        self.rank, query_rank = config["kv_lora_rank"], config["q_lora_rank"]
        self.plain, self.turned = config["qk_nope_head_dim"], config["qk_rope_head_dim"]
        query, value = self.heads * (self.plain + self.turned), self.heads * config["v_head_dim"]
        if query_rank:
            self.q_a_proj = nn.Linear(input_size, query_rank, bias=False)
            self.q_a_layernorm = rms_norm(config, query_rank)
            self.q_b_proj = nn.Linear(query_rank, query, bias=False)
        else:
            self.q_proj = nn.Linear(input_size, query, bias=False)
        self.kv_a_proj_with_mqa = nn.Linear(input_size, self.rank + self.turned, bias=False)
        self.kv_a_layernorm = rms_norm(config, self.rank)
        self.kv_b_proj = nn.Linear(self.rank, self.heads * self.plain + value, bias=False)
        self.o_proj = nn.Linear(value, config["hidden_size"], bias=False)

    def forward(self, x: Tensor, cache: Cache) -> Tensor:
        def by_head(y: Tensor) -> Any:
            return y.unflatten(-1, (self.heads, -1)).transpose(1, 2).tensor_split([self.plain], -1)

        def rotate(y: Tensor) -> Tensor:  # it pairs neighbours, and not halves
            return _rotate(torch.cat([y[..., ::2], y[..., 1::2]], -1), len(cache), self.theta)

        has_rank = hasattr(self, "q_a_proj")
        query, turned_query = by_head(
            self.q_b_proj(self.q_a_layernorm(self.q_a_proj(x))) if has_rank else self.q_proj(x)
        )
        latent, turned_key = self.kv_a_proj_with_mqa(x).split([self.rank, self.turned], -1)
        key, value = by_head(self.kv_b_proj(self.kv_a_layernorm(latent)))
        query = torch.cat([query, rotate(turned_query)], -1)
        turned_key = rotate(turned_key)[:, None].expand(-1, self.heads, -1, -1)
        cache.append((torch.cat([key, turned_key], -1), value))
        return self.o_proj(_attend(query * query.shape[-1] ** -0.5, cache, None))


class MLP(nn.Module):
    def __init__(self, hidden: int, intermediate: int) -> None:
        super().__init__()
        self.gate_proj = nn.Linear(hidden, intermediate, bias=False)
        self.up_proj = nn.Linear(hidden, intermediate, bias=False)
        self.down_proj = nn.Linear(intermediate, hidden, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        return self.down_proj(nn.functional.silu(self.gate_proj(x)) * self.up_proj(x))


def rms_norm(config: dict[str, Any], size: int | None = None) -> nn.Module:
    return nn.RMSNorm(size or config["hidden_size"], eps=config["rms_norm_eps"])


class Layer(nn.Module):
    def __init__(self, config: dict[str, Any], *, inputs: int = 1, qkv_bias: bool = False) -> None:
        super().__init__()
        hidden, all_bias = config["hidden_size"], config.get("attention_bias", False)
        self.input_layernorm = rms_norm(config)
        self.self_attn = (
            LatentAttention(config, inputs * hidden)
            if config.get("kv_lora_rank")
            else Attention(config, inputs * hidden, qkv_bias or all_bias, all_bias)
        )
        self.post_attention_layernorm = rms_norm(config)
        self.mlp = MLP(hidden, config["intermediate_size"])

    def forward(self, stream: Tensor, cache: Cache, attend_to: Tensor | None = None) -> Tensor:
        attend_to = self.input_layernorm(stream) if attend_to is None else attend_to
        stream = stream + self.self_attn(attend_to, cache)
        return stream + self.mlp(self.post_attention_layernorm(stream))
