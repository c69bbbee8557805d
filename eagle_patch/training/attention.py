"""A head's attention, for the drafts from all of a batch's tokens at once.

A draft's token attends to its text up to where the draft began, and to the draft's earlier tokens.
That is what an engine's cache holds once rejected tokens are gone.
"""

import math
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn

from eagle_patch.checkpoints.checkpoint import Head
from eagle_patch.checkpoints.rotary import Rotary


@dataclass
class Cache:
    """One layer's keys and values, with an entry for each step so far."""

    #: Of each of the batch's rows, in its own text.
    positions: Tensor
    window: int | None
    #: The rows at which the drafts began.
    origins: list[Tensor] = field(default_factory=list)
    keys: list[Tensor] = field(default_factory=list)
    values: list[Tensor] = field(default_factory=list)

    def positions_of(self, origins: Tensor) -> Tensor:
        """In the step that is about to be added."""
        return self.positions[origins] + len(self.origins)

    def add(self, origins: Tensor, keys: Tensor, values: Tensor) -> None:
        self.origins.append(origins)
        self.keys.append(keys)
        self.values.append(values)

    def attend(self, origins: Tensor, query: Tensor, scale: float | None = None) -> Tensor:
        """``query`` is ``[drafts, heads, size]``, for the step that was added last."""
        seen = []
        for step, theirs in enumerate(self.origins):
            behind = origins[:, None] - theirs
            reach = 0 if step else self.positions[origins, None]
            distance = behind + len(self.origins) - 1 - step
            seen.append((behind >= 0) & (behind <= reach) & (distance < (self.window or 1 << 30)))
        parts = query, torch.cat(self.keys), torch.cat(self.values)
        by_head = (x.repeat_interleave(query.shape[1] // x.shape[1], 1) for x in parts)
        output = nn.functional.scaled_dot_product_attention(
            *(x.transpose(0, 1)[None] for x in by_head), torch.cat(seen, dim=1), scale=scale
        )
        return output[0].transpose(0, 1).flatten(1)


class Rotation(nn.Module):
    """For text, M-RoPE's three positions are equal, and so it is the plain kind."""

    def __init__(self, head: Head, size: int) -> None:
        super().__init__()
        rotary = Rotary.read(head.config)
        size = int(size * (rotary.share or 1))
        frequencies, self.gain = rotary.base ** -(torch.arange(0, size, 2) / size), 1.0
        if rotary.kind not in ("default", "mrope"):
            from transformers import LlamaConfig
            from transformers.modeling_rope_utils import ROPE_INIT_FUNCTIONS

            longest = head.config["max_position_embeddings"]
            settings: dict[str, Any] = {"head_dim": size, "max_position_embeddings": longest}
            Rotary(rotary.base, rotary.scaling).write(settings)
            frequencies, self.gain = ROPE_INIT_FUNCTIONS[rotary.kind](
                LlamaConfig(**settings), "cpu"
            )
        self.register_buffer("frequencies", frequencies, persistent=False)

    def forward(self, x: Tensor, positions: Tensor) -> Tensor:
        angles, half = positions[:, None, None] * self.frequencies, len(self.frequencies)
        cos, sin = ((self.gain * y).to(x.dtype) for y in (angles.cos(), angles.sin()))
        a, b, rest = x.tensor_split((half, 2 * half), dim=-1)
        return torch.cat([a * cos - b * sin, b * cos + a * sin, rest], dim=-1)


def rms_norm(head: Head, size: int | None = None) -> nn.Module:
    return nn.RMSNorm(size or head.hidden_size, head.config["rms_norm_eps"])


class DenseAttention(nn.Module):
    def __init__(self, head: Head, inputs: int) -> None:
        super().__init__()
        size, bias = head.head_size, head.option("attention_bias")
        self._size, self._rotate = size, Rotation(head, size)
        self.q_proj = nn.Linear(inputs, head.heads * size, bias)
        self.k_proj = nn.Linear(inputs, head.kv_heads * size, bias)
        self.v_proj = nn.Linear(inputs, head.kv_heads * size, bias)
        self.o_proj = nn.Linear(head.heads * size, head.hidden_size, bias)
        is_qwen3 = head.model_type == "qwen3"
        self.q_norm, self.k_norm = (
            rms_norm(head, size) if is_qwen3 else nn.Identity() for _ in "qk"
        )

    def forward(self, x: Tensor, origins: Tensor, wanted: Tensor | slice, cache: Cache) -> Tensor:
        """All rows give keys, and those that are ``wanted`` give a result."""
        positions = cache.positions_of(origins)
        projected = self.q_proj(x[wanted]), self.k_proj(x), self.v_proj(x)
        query, key, value = (y.unflatten(1, (-1, self._size)) for y in projected)
        cache.add(origins, self._rotate(self.k_norm(key), positions), value)
        query = self._rotate(self.q_norm(query), positions[wanted])
        return self.o_proj(cache.attend(origins[wanted], query))


class LatentAttention(nn.Module):
    """DeepSeek's (MLA)."""

    def __init__(self, head: Head, inputs: int) -> None:
        super().__init__()
        config, heads = head.config, head.heads
        plain, turned, value = (config[f"{x}_head_dim"] for x in ("qk_nope", "qk_rope", "v"))
        rank, query_rank = config["kv_lora_rank"], config.get("q_lora_rank")
        self._heads, self._plain, self._rank = heads, plain, rank
        self._rotation, scaling = Rotation(head, turned), Rotary.read(config).scaling
        stretch = 0.1 * math.log(scaling.get("factor", 1))  # DeepSeek's own YaRN
        gain = 1 + stretch * scaling.get("mscale_all_dim", 0)
        self._rotation.gain = (1 + stretch * scaling.get("mscale", 1)) / gain
        self._scale = gain**2 / math.sqrt(plain + turned)
        if query_rank:
            self.q_a_proj = nn.Linear(inputs, query_rank, bias=False)
            self.q_a_layernorm = rms_norm(head, query_rank)
            self.q_b_proj = nn.Linear(query_rank, heads * (plain + turned), bias=False)
        else:
            self.q_proj = nn.Linear(inputs, heads * (plain + turned), bias=False)
        self.kv_a_proj_with_mqa = nn.Linear(inputs, rank + turned, bias=False)
        self.kv_a_layernorm = rms_norm(head, rank)
        self.kv_b_proj = nn.Linear(rank, heads * (plain + value), bias=False)
        self.o_proj = nn.Linear(heads * value, head.hidden_size, bias=False)

    def forward(self, x: Tensor, origins: Tensor, wanted: Tensor | slice, cache: Cache) -> Tensor:
        positions = cache.positions_of(origins)
        latent, turned = self.kv_a_proj_with_mqa(x).tensor_split([self._rank], dim=1)
        key, value = self._by_head(self.kv_b_proj(self.kv_a_layernorm(latent)))
        turned = turned[:, None].expand(-1, self._heads, -1)
        cache.add(origins, self._joined(key, turned, positions), value)
        plain, turned = self._by_head(self._query(x[wanted]))
        query = self._joined(plain, turned, positions[wanted])
        return self.o_proj(cache.attend(origins[wanted], query, self._scale))

    def _query(self, x: Tensor) -> Tensor:
        if hasattr(self, "q_proj"):
            return self.q_proj(x)
        return self.q_b_proj(self.q_a_layernorm(self.q_a_proj(x)))

    def _by_head(self, x: Tensor) -> Any:
        return x.unflatten(1, (self._heads, -1)).tensor_split([self._plain], dim=-1)

    def _joined(self, plain: Tensor, turned: Tensor, positions: Tensor) -> Tensor:
        halves = torch.cat([turned[..., ::2], turned[..., 1::2]], dim=-1)  # it pairs neighbours
        return torch.cat([plain, self._rotation(halves, positions)], dim=-1)
