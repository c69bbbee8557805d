"""The op in torch calls: its specification, and the kernel for devices without a compiled one.

It never waits for the device, and has no ``index_fill_``, which Kunlun refuses an empty index for.
"""

import torch
from torch import Tensor

from eagle_patch_ops import checks


def prepare(
    sampled: Tensor,
    discard: Tensor,
    num_discarded: int | None,
    backup: Tensor,
    vocab_size: int,
    single_column_is_valid: bool = False,
) -> tuple[Tensor, Tensor]:
    checks.check(sampled, discard, num_discarded, backup)
    rows, columns = sampled.shape
    is_mask = num_discarded is None
    if is_mask:
        sampled = sampled.masked_fill(discard[:rows, None], -1)
    elif num_discarded:
        matches = discard[:num_discarded] == torch.arange(rows, device=sampled.device)[:, None]
        if sampled.is_cpu and not matches.any(0).all():
            raise checks.bad_index(rows)
        sampled = sampled.masked_fill(matches.any(1, keepdim=True), -1)

    if single_column_is_valid and columns == 1:
        valid = torch.ones_like(sampled, dtype=torch.bool)
    else:
        # Compared as int32, a larger size would wrap around.
        limit = min(vocab_size - 1, torch.iinfo(sampled.dtype).max)
        valid = (sampled != -1) & (sampled <= limit)
    counts = valid.sum(1)
    chosen = backup[:rows]
    if columns:
        if is_mask:
            column = (valid * torch.arange(columns, device=sampled.device)).amax(1)
        else:
            column = (counts - 1).clamp(min=0)
        chosen = torch.where(counts > 0, sampled.gather(1, column[:, None])[:, 0], chosen)
    token_dtype, count_dtype = checks.output_dtypes(sampled, backup, is_mask)
    return chosen.to(token_dtype, copy=not columns), counts.to(count_dtype)
