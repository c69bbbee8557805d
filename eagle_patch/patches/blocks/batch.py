"""Where a step's blocks lie in the cache, and how a backend is told that they are not causal."""

import dataclasses
from typing import Any

from eagle_patch.seams.views import Tensor

_NO_SLOT = -1


class BlockBatch:
    """``context`` is the batch of the target's tokens, and ``starts`` are the anchors' indices."""

    def __init__(self, context: Any, starts: Tensor, width: int, page: int, limit: int) -> None:
        import torch

        self._context, self._width = context, width
        self._pages = context.block_table_tensor[: len(starts)]
        places = starts[:, None].long() + torch.arange(width, device=starts.device)
        self.positions = places.clamp(max=limit - 1)
        slots = self._pages.gather(1, self.positions // page).long() * page + places % page
        self.slots = slots.masked_fill(places >= limit, _NO_SLOT).flatten()
        self.slots = self.slots.to(context.slot_mapping.dtype)
        self._longest = min((getattr(context, "max_seq_len", 0) or limit) + width, limit)

    def described(self, *, is_causal: bool, in_rows: bool, is_exact: bool, **more: Any) -> Any:
        """As the proposer's kind of batch.

        With ``in_rows`` each token is a request that ends where its block does, and so sees the
        whole block even in a causal kernel. That reads the cache once for each token.
        Only with ``is_exact`` are the host's lengths right, at the price of a wait for the device.
        """
        import torch

        width, lengths, pages = self._width, (self.positions[:, -1] + 1).int(), self._pages
        if in_rows:
            lengths, pages = (x.repeat_interleave(width, 0) for x in (lengths, pages))
            width = 1
        count = len(lengths)
        on_host = lengths.cpu() if is_exact else torch.full((count,), self._longest).int()
        starts = 0, count * width + 1, width
        facts = {
            "num_reqs": count,
            **dict.fromkeys(("num_actual_tokens", "num_input_tokens"), count * width),
            "max_query_len": width,
            "max_seq_len": self._longest,
            "query_start_loc": torch.arange(*starts, dtype=torch.int32, device=lengths.device),
            "query_start_loc_cpu": torch.arange(*starts, dtype=torch.int32),
            "seq_lens": lengths,
            **dict.fromkeys(("seq_lens_cpu", "_seq_lens_cpu", "seq_lens_cpu_upper_bound"), on_host),
            **dict.fromkeys(
                ("num_computed_tokens_cpu", "_num_computed_tokens_cpu"), on_host - width
            ),
            "block_table_tensor": pages,
            "slot_mapping": self.slots,
            "positions": self.positions.flatten(),
            "causal": is_causal or in_rows,
        } | more
        fields = {field.name for field in dataclasses.fields(self._context)}
        return type(self._context)(**{k: v for k, v in facts.items() if k in fields})
