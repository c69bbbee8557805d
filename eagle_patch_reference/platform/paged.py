"""Attention over a paged cache, one request at a time."""

import itertools
from collections.abc import Iterable, Iterator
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
    causal: bool = True

    def requests(self, cache: Tensor) -> Iterator[tuple[slice, Tensor]]:
        """Each request's rows of the batch, and its cached tokens in order."""
        starts = self.query_starts.tolist()
        for i, length in enumerate(self.lengths.tolist()):
            rows = slice(*starts[i : i + 2])
            if length and rows.stop > rows.start:
                yield rows, read(cache, self.pages[i], length)


def read(cache: Tensor, pages: Tensor, length: int) -> Tensor:
    """A request's first ``length`` cached tokens."""
    return cache[pages[: -(-length // cache.shape[1])]].flatten(0, 1)[:length]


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
    query: Tensor,
    key: Tensor,
    value: Tensor,
    scale: float,
    window: int | None = None,
    sinks: Tensor | None = None,
    causal: bool = True,
) -> Tensor:
    """Attention of a sequence's last tokens. All are ``[tokens, heads, size]``."""
    mask = _visible(len(query), len(key), window) | (not causal)
    if sinks is not None:  # one more key, with each head's own logit and no value
        key, value = (torch.cat([x, torch.zeros_like(x[:1])]) for x in (key, value))
        logits = torch.where(mask, 0, -torch.inf).expand(len(sinks), -1, -1)
        mask = torch.cat([logits, sinks[:, None, None].expand(-1, len(query), 1)], -1).to(query)
    output = torch.nn.functional.scaled_dot_product_attention(
        *(x.transpose(0, 1)[None] for x in (query, key, value)),
        attn_mask=mask,
        scale=scale,
        enable_gqa=True,
    )
    return output[0].transpose(0, 1)


def attend_each(
    query: Tensor,
    query_starts: Tensor,
    cached: Iterable[tuple[Tensor, Tensor]],
    output: Tensor,
    scale: float,
    window: int | None = None,
    causal: bool = True,
) -> Tensor:
    """Fill ``output`` from each request's keys and values.

    Returns the logarithms of the softmax sums, by which partial results are merged.
    """
    output.zero_()
    log_sums = torch.full((query.shape[1], len(query)), -torch.inf)
    bounds = itertools.pairwise(query_starts.tolist())
    for (begin, end), (key, value) in zip(bounds, cached, strict=False):
        if end > begin and len(key):
            grouped = query[begin:end].float().unflatten(1, (key.shape[1], -1))
            scores = torch.einsum("qhgd,khd->hgqk", grouped, key.float()) * scale
            if causal:
                scores.masked_fill_(~_visible(end - begin, len(key), window), -torch.inf)
            log_sums[:, begin:end] = scores.logsumexp(-1).flatten(0, 1)
            mixed = torch.einsum("hgqk,khd->qhgd", scores.softmax(-1).nan_to_num(), value.float())
            output[begin:end] = mixed.flatten(1, 2)
    return log_sums


def _visible(queries: int, keys: int, window: int | None) -> Tensor:
    distance = torch.arange(keys - queries, keys)[:, None] - torch.arange(keys)
    return (distance >= 0) & (distance < (window or keys))
