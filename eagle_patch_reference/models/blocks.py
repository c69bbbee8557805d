"""DFlash, DSpark and DFlash2 heads in plain PyTorch, and how one is fitted to a target."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, scaled_dot_product_attention, silu

from eagle_patch_reference.models.fitting import counts_of
from eagle_patch_reference.models.heads import save_checkpoint
from eagle_patch_reference.models.targets import Trace

KINDS = "dflash", "dspark", "dflash2"
#: Neither is a default.
IDS, _BASE = (1, 4, 5, 7), 1e6
_RANK, _TAPS, _GROUP, _CANDIDATES = 8, 2, 16, 4
_SHARE_RIGHT = 0.85


def _linear(inputs: int, outputs: int) -> nn.Linear:
    return nn.Linear(inputs, outputs, bias=False)


def _rotated(x: Tensor) -> Tensor:
    """``x`` is ``[heads, tokens, size]``, from the first token on."""
    first, second = x.chunk(2, -1)
    half = first.shape[-1]
    angles = torch.arange(x.shape[1])[:, None] * _BASE ** (-torch.arange(half) / half)
    cos, sin = angles.cos(), angles.sin()
    return torch.cat([first * cos - second * sin, second * cos + first * sin], -1)


class _Conv(nn.Module):
    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.base_kernel = nn.Parameter(
            torch.tensor([1, 0.3])[:, None] + torch.rand(2, 2, hidden) / 4
        )
        self.kernel_projection = _linear(hidden, 2 * _TAPS * hidden // _GROUP)
        self.kernel_projection.weight.data /= 4

    def kernels(self, x: Tensor) -> Tensor:
        """``[side, tap, place, hidden]``."""
        own = self.kernel_projection(x).view(len(x), 2, _TAPS, -1).repeat_interleave(_GROUP, -1)
        return (self.base_kernel + own).permute(1, 2, 0, 3)


def _kernels(layer: nn.Module, name: str, x: Tensor) -> Tensor:
    """Without DFlash2's convolutions, those that change nothing."""
    if conv := getattr(layer, name, None):
        return conv.kernels(x)
    return torch.tensor([1.0, 0])[:, None, None].expand(2, _TAPS, *x.shape)


def _convolved(x: Tensor, kernel: Tensor) -> Tensor:
    return kernel[0] * x + kernel[1] * nn.functional.pad(x[:-1], (0, 0, 1, 0))


class _Layer(nn.Module):
    def __init__(self, config: dict[str, Any], has_convolutions: bool) -> None:
        super().__init__()
        hidden, wide, size = (config[x] for x in ("hidden_size", "intermediate_size", "head_dim"))
        queries, keys = (size * config[f"num_{x}_heads"] for x in ("attention", "key_value"))
        self.input_layernorm, self.post_attention_layernorm = (
            nn.RMSNorm(hidden, 1e-6) for _ in "12"
        )
        self.self_attn = nn.ModuleDict(
            {f"{x}_proj": _linear(hidden, queries if x == "q" else keys) for x in "qkv"}
            | {f"{x}_norm": nn.RMSNorm(size, 1e-6) for x in "qk"}
            | {"o_proj": _linear(queries, hidden)}
        )
        self.self_attn.o_proj.weight.data *= 10  # to be heard beside the target's large embedding
        self.mlp = nn.ModuleDict(
            {f"{x}_proj": _linear(hidden, wide) for x in ("gate", "up")}
            | {"down_proj": _linear(wide, hidden)}
        )
        if has_convolutions:
            self.attention_conv, self.mlp_conv = _Conv(hidden), _Conv(hidden)

    def forward(self, context: Tensor, block: Tensor, window: int) -> tuple[Tensor, Tensor, Tensor]:
        """The block after attention, the input of the last matrix, and the kernel after that."""
        own, start, x = self.self_attn, len(context), self.input_layernorm(block)
        inward, outward = _kernels(self, "attention_conv", x)
        both, size = torch.cat([context, _convolved(x, inward)]), len(own.q_norm.weight)
        q, k, v = (own[f"{x}_proj"](both).unflatten(-1, (-1, size)).transpose(0, 1) for x in "qkv")
        q, k = _rotated(own.q_norm(q))[:, start:], _rotated(own.k_norm(k))
        distance = torch.arange(start, len(both))[:, None] - torch.arange(len(both))
        mask = (distance >= 0) & (distance < window) if window else None
        heard = scaled_dot_product_attention(q, k, v, mask, enable_gqa=True)
        block = block + _convolved(own.o_proj(heard.transpose(0, 1).flatten(1)), outward)
        inward, outward = _kernels(self, "mlp_conv", x := self.post_attention_layernorm(block))
        x = _convolved(x, inward)
        return block, silu(self.mlp.gate_proj(x)) * self.mlp.up_proj(x), outward


class BlockHead(nn.Module):
    """It drafts ``length`` tokens in a trace's rows. A layer with a window is causal."""

    def __init__(
        self,
        kind: str,
        trace: Trace,
        length: int = 4,
        windows: Sequence[int] = (0, 0),
        outputs: int | None = None,
        **config: Any,
    ) -> None:
        """With a number of ``outputs``, it has an ``lm_head`` of its own for so many tokens."""
        super().__init__()
        torch.manual_seed(0)
        self.kind, self.trace, self.length, self.windows = kind, trace, length, windows
        self.width = length + (kind != "dspark")
        tokens, hidden = trace.embedding.shape
        self.mask_token = tokens - 1
        self.config = {
            "model_type": "qwen3",
            "vocab_size": tokens,
            "hidden_size": hidden,
            "intermediate_size": 2048,
            "hidden_act": "silu",
            "num_hidden_layers": len(windows),
            "layer_types": [f"{'sliding' if x else 'full'}_attention" for x in windows],
            "sliding_window": max(windows) or None,
            "use_sliding_window": any(windows),
            "num_attention_heads": 4,
            "num_key_value_heads": 2,
            "head_dim": 32,
            "rms_norm_eps": 1e-6,
            "max_position_embeddings": 256,
            "tie_word_embeddings": False,
            "dtype": "float32",
            "block_size": self.width,
            "num_target_layers": len(trace.states) - 1,
        } | config
        self.fc = _linear(len(IDS) * hidden, hidden)
        self.hidden_norm, self.norm = nn.RMSNorm(hidden, 1e-6), nn.RMSNorm(hidden, 1e-6)
        self.layers = nn.ModuleList(_Layer(self.config, kind == "dflash2") for _ in windows)
        for weight in self.requires_grad_(False).parameters():
            if weight.ndim == 1:  # or leaving a norm's weight out would not show
                weight += 0.2 * torch.randn_like(weight)
        seen = torch.bincount(trace.tokens.flatten(), minlength=tokens)
        self.vocabulary = seen.argsort(descending=True, stable=True)[:outputs].sort().values
        self.lm_head = 0.1 * torch.randn(outputs, hidden) if outputs else trace.lm_head
        #: DSpark's and DFlash2's tables, for the token before and for the one that is guessed.
        self.before, self.after = torch.randn(tokens, _RANK), torch.randn(len(self.lm_head), _RANK)
        self.after *= 0.15 * (kind != "dflash")
        self.projection = torch.randn(_RANK, hidden) / hidden**0.5

    def _last_layer(self, row: int, start: int) -> tuple[Tensor, Tensor, Tensor]:
        """For the block whose anchor is at ``start``."""
        context = self.hidden_norm(self.fc(self.trace.aux(IDS)[row, :start]))
        anchor = int(self.trace.tokens[row, start])
        block = self.trace.embedding[[anchor, *[self.mask_token] * (self.width - 1)]]
        for layer, window in zip(self.layers, self.windows, strict=True):
            attended, wide, kernel = layer(context, block, window)
            block = attended + _convolved(layer.mlp.down_proj(wide), kernel)
        return attended, wide, kernel

    def _query(self, previous: Tensor, output: Tensor) -> Tensor:
        """What ``after`` is multiplied by, for the bias on each token."""
        return self.before[previous] * (output @ self.projection.T if self.kind == "dflash2" else 1)

    def draft(self, row: int, start: int) -> Tensor:
        attended, wide, kernel = self._last_layer(row, start)
        outputs = self.norm(attended + _convolved(self.layers[-1].mlp.down_proj(wide), kernel))
        tokens = [self.trace.tokens[row, start]]
        for output in outputs[-self.length :]:
            logits = self.lm_head @ output
            candidates = logits.topk(_CANDIDATES if self.kind == "dflash2" else len(logits)).indices
            scores = logits[candidates] + self.after[candidates] @ self._query(tokens[-1], output)
            tokens.append(self.vocabulary[candidates[scores.argmax()]])
        return torch.stack(tokens[1:])

    def _places(self) -> list[tuple[int, int]]:
        lengths, count = enumerate(self.trace.prompt_lengths), self.trace.new_tokens - 1
        return [(row, length + i) for row, length in lengths for i in range(count)]

    def fit(self, lead: float | None = 0.02) -> "BlockHead":
        """Solve for the last matrix alone, so that each guess leans on all the other weights.

        A guess's logit is ``lead`` above another's, which float32 keeps and one wrong key does not.
        With None it is far above all, for a launch that rounds.
        """
        places, dice, first = self._places(), random.Random(0), self.width - self.length
        results = zip(*(self._last_layer(*place) for place in places), strict=True)
        attended, wide, kernel = map(torch.stack, results)
        text = torch.stack([self.trace.tokens[row, n : n + 1 + self.length] for row, n in places])
        is_wrong = torch.tensor(
            [[dice.random() > _SHARE_RIGHT for _ in row] for row in text[:, 1:]]
        )
        winner = torch.searchsorted(self.vocabulary, text[:, 1:].contiguous()) + is_wrong
        direction = self._towards(winner % len(self.lm_head), text[:, :-1], lead)
        wanted = torch.zeros_like(attended)
        wanted[:, first:] = direction * attended[:, first:].norm(dim=-1, keepdim=True)
        wanted[:, first:] -= attended[:, first:]
        for place in range(self.width):  # undo the convolution
            wanted[:, place] -= kernel[:, 1, place] * wanted[:, place - 1] * bool(place)
            wanted[:, place] /= kernel[:, 0, place]
        wide, wanted = wide.flatten(0, 1).double(), wanted.flatten(0, 1).double()
        self.layers[-1].mlp.down_proj.weight.copy_(
            torch.linalg.solve(wide @ wide.T, wanted).T @ wide
        )
        return self

    def _towards(self, winner: Tensor, previous: Tensor, lead: float | None) -> Tensor:
        rows, rival = self.lm_head * self.norm.weight, (winner + 2) % len(self.lm_head)
        if lead is None:
            return normalize(rows[winner], dim=-1)
        apart, between = rows[winner] - rows[rival], rows[winner] + rows[rival]
        across = normalize(apart, dim=-1)
        direction = between = normalize(between - _dot(between, across) * across, dim=-1)
        for _ in range(20):  # DFlash2's bias depends on the result
            query = self._query(previous, self.norm(direction))
            gap = lead - _dot(self.after[winner] - self.after[rival], query)
            tilt = gap / _dot(apart, across) / rows.shape[1] ** 0.5
            direction = tilt * across + (1 - tilt**2).sqrt() * between
        return direction

    def is_right(self) -> Tensor:
        """As ``counts_of`` takes it."""
        is_right = torch.zeros(self.length, *self.trace.tokens.shape, dtype=torch.long)
        for row, start in self._places():
            truth = self.trace.tokens[row, start + 1 :][: self.length]
            is_right[:, row, start - 1] = self.draft(row, start) == truth
        return is_right

    def counts(self, tested: int | None = None) -> tuple[int, list[int]]:
        return counts_of(self.is_right()[:tested], self.trace)

    def save(self, folder: Path) -> None:
        """As z-lab does DFlash and DFlash2, and DeepSeek does DSpark."""
        tensors, config = dict(self.state_dict()), dict(self.config)
        own = {"mask_token_id": self.mask_token, "target_layer_ids": [i - 1 for i in IDS]}
        if self.kind == "dspark":
            config |= own | {"architectures": ["Qwen3DSparkModel"], "markov_rank": _RANK}
            config |= {"markov_head_type": "vanilla", "enable_confidence_head": True}
            config["rope_parameters"] = {"rope_theta": _BASE, "rope_type": "default"}
            tensors |= {"markov_head.markov_w1.weight": self.before}
            tensors |= {"markov_head.markov_w2.weight": self.after}
            tensors |= {"confidence_head.proj.weight": self.projection[:1].clone()}
            tensors |= {"confidence_head.proj.bias": torch.zeros(1)}
            tensors["embed_tokens.weight"] = self.trace.embedding
        else:
            config |= {"architectures": ["DFlashDraftModel"], "rope_theta": _BASE}
            config["dflash_config"] = own
        if self.kind == "dflash2":
            config["architectures"] = ["DFlash2DraftModel"]
            own |= {"conv_kernel_size": _TAPS, "conv_group_size": _GROUP}
            own |= {"selector_rank": _RANK, "selector_top_k": _CANDIDATES}
            own["block_size"] = config.pop("block_size")
            tensors |= {"candidate_selector.hidden_projection.weight": self.projection}
            tensors |= {"candidate_selector.predecessor_codebook": self.before}
            tensors |= {"candidate_selector.successor_codebook": self.after}
        if self.kind == "dspark" or self.lm_head is not self.trace.lm_head:
            tensors["lm_head.weight"] = self.lm_head
        if (size := len(self.vocabulary)) < len(self.trace.embedding):
            config["draft_vocab_size"] = size
            tensors["d2t"] = self.vocabulary - torch.arange(size)
            tensors["t2d"] = torch.isin(torch.arange(len(self.trace.embedding)), self.vocabulary)
        save_checkpoint(folder, config, tensors)


def _dot(a: Tensor, b: Tensor) -> Tensor:
    return (a * b).sum(-1, keepdim=True)
