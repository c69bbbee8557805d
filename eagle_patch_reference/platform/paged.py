"""Attention over a paged cache, one request at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass
class Batch:
    """Where each request's queries are, and where its keys and values lie in the cache.

    Caches are ``[blocks, block size, ...]``. They may be strided views, so they are only indexed.
    The tensors are views of the runner's, which some releases advance in place between draft steps.
    """

    num_actual_tokens: int
    query_starts: Tensor
    lengths: Tensor
    pages: Tensor
    slots: Tensor

    def requests(self, cache: Tensor) -> Iterator[tuple[slice, Tensor]]:
        """Each request's rows of the batch, and its cached tokens in order."""
        starts = self.query_starts.tolist()
        for i, length in enumerate(self.lengths.tolist()):
            rows = slice(*starts[i : i + 2])
            if length and rows.stop > rows.start:
                pages = self.pages[i, : -(-length // cache.shape[1])]
                yield rows, cache[pages].flatten(0, 1)[:length]


def write(cache: Tensor, slots: Tensor, values: Tensor) -> None:
    """Store one value per slot. Slot -1 marks padding."""
    slots = slots[: len(values)]
    (rows,) = torch.where(slots >= 0)
    cache[slots[rows] // cache.shape[1], slots[rows] % cache.shape[1]] = values[rows]


def write_latent(latent: Tensor, key_rope: Tensor, cache: Tensor, slots: Tensor) -> None:
    values = torch.cat([latent, key_rope.flatten(1)], dim=-1)
    if cache.numel():
        write(cache.view(values.dtype)[..., : values.shape[-1]], slots, values)


def attend(
    query: Tensor, key: Tensor, value: Tensor, scale: float, window: int | None = None
) -> Tensor:
    """Causal attention of a sequence's last tokens. All are ``[tokens, heads, size]``."""
    distance = torch.arange(len(key) - len(query), len(key))[:, None] - torch.arange(len(key))
    visible = (distance >= 0) & (distance < (window or len(key)))
    output = torch.nn.functional.scaled_dot_product_attention(
        *(x.transpose(0, 1)[None] for x in (query, key, value)),
        attn_mask=visible,
        scale=scale,
        enable_gqa=True,
    )
    return output[0].transpose(0, 1)
