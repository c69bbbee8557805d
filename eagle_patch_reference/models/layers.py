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


class Attention(nn.Module):
    def __init__(self, config: dict[str, Any], input_size: int, qkv_bias: bool, o_bias: bool):
        super().__init__()
        hidden, self.heads = config["hidden_size"], config["num_attention_heads"]
        self.size = config.get("head_dim") or hidden // self.heads
        self.window = config.get("sliding_window") or 1 << 30
        self.theta = config["rope_theta"]
        kv_size = config["num_key_value_heads"] * self.size
        self.q_proj = nn.Linear(input_size, self.heads * self.size, bias=qkv_bias)
        self.k_proj = nn.Linear(input_size, kv_size, bias=qkv_bias)
        self.v_proj = nn.Linear(input_size, kv_size, bias=qkv_bias)
        self.o_proj = nn.Linear(self.heads * self.size, hidden, bias=o_bias)

    def forward(self, x: Tensor, cache: Cache) -> Tensor:
        length = x.shape[1]
        positions = torch.arange(length) + len(cache)
        query = self._rotate(self._split(self.q_proj(x)), positions) * self.size**-0.5
        key = self._rotate(self._split(self.k_proj(x)), positions)
        cache.append((key, self._split(self.v_proj(x))))

        (first_key, first_value), *later = cache
        everything = torch.ones(length, length, dtype=torch.bool)
        hidden = everything.triu(1) | everything.tril(len(later) - self.window)
        scores = [(query @ first_key.mT).masked_fill(hidden, -torch.inf)]
        scores += [(query * key).sum(-1, keepdim=True) for key, _ in later]
        weights = torch.cat(scores, dim=-1).softmax(-1)
        output = weights[..., :length] @ first_value
        for step, (_, value) in enumerate(later):
            output = output + weights[..., length + step, None] * value
        return self.o_proj(output.transpose(1, 2).flatten(2))

    def _split(self, x: Tensor) -> Tensor:
        x = x.unflatten(-1, (-1, self.size)).transpose(1, 2)
        return x.repeat_interleave(self.heads // x.shape[1], dim=1)

    def _rotate(self, x: Tensor, positions: Tensor) -> Tensor:
        angles = positions[:, None] * self.theta ** (-torch.arange(0, self.size, 2) / self.size)
        cos, sin = angles.cos().to(x.dtype), angles.sin().to(x.dtype)
        a, b = x.chunk(2, dim=-1)
        return torch.cat([a * cos - b * sin, b * cos + a * sin], dim=-1)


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
        self.self_attn = Attention(config, inputs * hidden, qkv_bias or all_bias, all_bias)
        self.post_attention_layernorm = rms_norm(config)
        self.mlp = MLP(hidden, config["intermediate_size"])

    def forward(self, stream: Tensor, cache: Cache, attend_to: Tensor | None = None) -> Tensor:
        attend_to = self.input_layernorm(stream) if attend_to is None else attend_to
        stream = stream + self.self_attn(attend_to, cache)
        return stream + self.mlp(self.post_attention_layernorm(stream))
