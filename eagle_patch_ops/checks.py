"""What every kernel requires of its arguments. Nothing here reads a tensor's values."""

import torch
from torch import Tensor

#: The integer types, with their size in bytes.
WIDTHS = {torch.int32: 4, torch.int64: 8}


def check(sampled: Tensor, discard: Tensor, num_discarded: int | None, backup: Tensor) -> None:
    """``num_discarded`` is None if ``discard`` is a mask."""
    is_mask = num_discarded is None
    discard_name = "discard_request_mask" if is_mask else "discard_request_indices"
    for name, tensor, rank, dtypes in (
        ("sampled_token_ids", sampled, 2, WIDTHS),
        (discard_name, discard, 1, (torch.bool,) if is_mask else WIDTHS),
        ("backup_next_token_ids", backup, 1, WIDTHS),
    ):
        if tensor.dim() != rank:
            raise ValueError(f"{name} must be {rank}-D, but has shape {list(tensor.shape)}")
        if tensor.dtype not in dtypes:
            raise TypeError(f"{name} must be {' or '.join(map(str, dtypes))}, not {tensor.dtype}")
        if tensor.device != sampled.device:
            raise ValueError(f"{name} is on {tensor.device}, and the tokens on {sampled.device}")
    rows = sampled.shape[0]
    if backup.shape[0] < rows:
        raise ValueError(f"backup_next_token_ids has {backup.shape[0]} entries for {rows} requests")
    if num_discarded is None:
        if discard.shape[0] < rows:
            raise ValueError(f"{discard_name} has {discard.shape[0]} entries for {rows} requests")
    elif not 0 <= num_discarded <= discard.shape[0]:
        raise ValueError(f"num_discarded_requests is {num_discarded}, not 0 to {discard.shape[0]}")


def bad_index(rows: int) -> IndexError:
    return IndexError(f"discard_request_indices has an index outside the batch of {rows} requests")


def output_dtypes(
    sampled: Tensor, backup: Tensor, is_mask: bool
) -> tuple[torch.dtype, torch.dtype]:
    """The dtypes of the next tokens and the counts, as in the releases that have each form."""
    if is_mask:
        return torch.int32, torch.int32
    return sampled.dtype if sampled.dtype is backup.dtype else torch.int64, torch.int64
