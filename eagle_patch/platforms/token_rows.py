"""Shows a request's tokens as one row each, to a kernel that decodes only one token a request."""

import copy

from eagle_patch.seams.views import AttentionBatch, Tensor


def one_row_a_token(batch: AttentionBatch, is_split: Tensor) -> AttentionBatch:
    """``is_split`` is on the host, and says for each request whether to split it."""
    import torch

    counts = batch.query_start_loc_cpu.diff()
    rows = torch.arange(len(counts)).repeat_interleave(torch.where(is_split, counts, 1))
    new_counts = torch.where(is_split, 1, counts)[rows]
    ends = new_counts.cumsum(0, dtype=torch.int32)
    split, device = copy.copy(batch), batch.seq_lens.device
    split.num_reqs = len(rows)
    split.query_start_loc_cpu = torch.nn.functional.pad(ends, (1, 0))
    # A token does not see the ones after it.
    split.seq_lens_cpu = batch.seq_lens_cpu[rows]
    split.seq_lens_cpu -= batch.query_start_loc_cpu[1:][rows] - ends
    split.num_computed_tokens_cpu = split.seq_lens_cpu - new_counts
    split.query_start_loc = split.query_start_loc_cpu.to(device, non_blocking=True)
    split.seq_lens = split.seq_lens_cpu.to(device, non_blocking=True)
    split.block_table_tensor = batch.block_table_tensor[rows.to(device, non_blocking=True)]
    return split
