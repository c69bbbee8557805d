"""An EAGLE-3 head's forward pass, with the tensor names of published checkpoints."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor, nn

from eagle_patch.checkpoints.checkpoint import Head
from eagle_patch.training.attention import Cache, DenseAttention, LatentAttention, rms_norm
from eagle_patch.training.config import aux_count
from eagle_patch.training.shards import Batch


class Guesses(NamedTuple):
    """One step of the drafts that are still going."""

    #: Indices into the batch's ``starts``.
    drafts: Tensor
    output: Tensor
    logits: Tensor
    is_right: Tensor


class _Mlp(nn.Module):
    def __init__(self, head: Head) -> None:
        super().__init__()
        sizes = head.hidden_size, head.config["intermediate_size"]
        self.gate_proj, self.up_proj = (nn.Linear(*sizes, bias=False) for _ in range(2))
        self.down_proj = nn.Linear(*reversed(sizes), bias=False)

    def forward(self, x: Tensor) -> Tensor:
        return self.down_proj(nn.functional.silu(self.gate_proj(x)) * self.up_proj(x))


class _Layer(nn.Module):
    def __init__(self, head: Head, is_first: bool) -> None:
        super().__init__()
        attention = LatentAttention if head.is_latent else DenseAttention
        self.self_attn = attention(head, head.hidden_size * (1 + is_first))
        self.mlp = _Mlp(head)
        self.input_layernorm, self.post_attention_layernorm = rms_norm(head), rms_norm(head)
        self.hidden_norm = rms_norm(head) if is_first else None
        self._norms_residual = head.option("norm_before_residual")

    def forward(
        self, embeds: Tensor, stream: Tensor, origins: Tensor, wanted: Tensor | slice, cache: Cache
    ) -> Tensor:
        if self.hidden_norm:
            normed = self.hidden_norm(stream)
            x = torch.cat([self.input_layernorm(embeds), normed], dim=1)
            stream = normed if self._norms_residual else stream
        else:
            x = self.input_layernorm(stream)
        stream = stream[wanted] + self.self_attn(x, origins, wanted, cache)
        return stream + self.mlp(self.post_attention_layernorm(stream))


class HeadModel(nn.Module):
    def __init__(self, head: Head, vocabulary: Tensor) -> None:
        """``vocabulary`` has the target's token for each of the head's outputs, in order."""
        super().__init__()
        self.head, count, width = head, aux_count(head), head.config["target_hidden_size"]
        self.input_norm = rms_norm(head, count * width) if head.option("norm_before_fc") else None
        self.fc_norm = nn.ModuleList(
            rms_norm(head, width) for _ in range(count * head.option("fc_norm"))
        )
        self.fc = nn.Linear(count * width, head.hidden_size, bias=False) if count else None
        self.layers = nn.ModuleList(_Layer(head, not number) for number in range(head.num_layers))
        self.norm = rms_norm(head)
        self.lm_head = nn.Linear(head.hidden_size, len(vocabulary), bias=False)
        self.register_buffer("vocabulary", vocabulary, persistent=False)
        #: What ``fc``'s inputs are multiplied by, since they differ in size a hundredfold.
        self.register_buffer("input_scale", torch.ones(count * width), persistent=False)

    def inputs_of_fc(self, aux: Tensor) -> Tensor:
        aux = self.input_norm(aux) if self.input_norm else aux
        if self.fc_norm:
            parts = zip(self.fc_norm, aux.chunk(len(self.fc_norm), dim=1), strict=True)
            aux = torch.cat([norm(part) for norm, part in parts], dim=1)
        return aux * self.input_scale

    def forward(self, batch: Batch, steps: int, within: int = 1) -> Iterator[Guesses]:
        """A draft goes on, from the right token, while that is ``within`` its best guesses."""
        windows = self.head.windows or [False] * len(self.layers)
        size = self.head.config.get("sliding_window")
        caches = [Cache(batch.positions, size if x else None) for x in windows]
        stream = self.fc(self.inputs_of_fc(batch.aux)) if self.fc else batch.final
        origins = torch.arange(len(stream), device=stream.device)
        drafts = origins[: len(batch.starts)]
        for step in range(steps):
            embeds = batch.embeds[origins + step]
            for layer, cache in zip(self.layers, caches, strict=True):
                # Of a prompt, the last layer needs only the keys.
                wanted = batch.starts if not step and cache is caches[-1] else slice(None)
                stream = layer(embeds, stream, origins, wanted, cache)
            origins, output = batch.starts[drafts], self.norm(stream)
            logits = self.lm_head(output)
            best = self.vocabulary[logits.topk(within).indices]
            found = best == batch.tokens[origins + step + 1, None]
            yield Guesses(drafts, output, logits, found[:, 0])
            goes_on = found.any(dim=1) & (batch.room[drafts] > step + 1)
            drafts, origins = drafts[goes_on], origins[goes_on]
            stream = (output if self.head.option("norm_output") else stream)[goes_on]
            if not len(drafts):
                return
