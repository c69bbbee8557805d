"""Defines ``torch.ops.eagle_patch.*``, and offers vLLM-Kunlun's name for its form."""

from typing import Any

import torch
from torch import Tensor

from eagle_patch_ops import checks
from eagle_patch_ops.selection import kernel_for

KUNLUN_NAME = "eagle_prepare_next_token_ids_padded"

_MASK = "Tensor discard_request_mask"
_INDICES = "Tensor discard_request_indices, int num_discarded_requests"
#: Kept alive, since its ops go with it. `torch.library.custom_op` would double the cost of a call.
_library = torch.library.Library("eagle_patch", "DEF")


def _by_mask(sampled: Tensor, mask: Tensor, backup: Tensor, vocab_size: int) -> Any:
    return kernel_for(sampled.device)(sampled, mask, None, backup, vocab_size)


def _by_index(sampled: Tensor, indices: Tensor, count: int, backup: Tensor, vocab_size: int) -> Any:
    return kernel_for(sampled.device)(sampled, indices, count, backup, vocab_size)


def _as_kunlun(
    sampled: Tensor, indices: Tensor, count: int, backup: Tensor, vocab_size: int
) -> Any:
    return kernel_for(sampled.device)(sampled, indices, count, backup, vocab_size, True)


def _fake(sampled: Tensor, discard: Tensor, *rest: Any) -> Any:
    count, backup, _ = rest if len(rest) == 3 else (None, *rest)
    checks.check(sampled, discard, count, backup)
    dtypes = checks.output_dtypes(sampled, backup, is_mask=count is None)
    return tuple(sampled.new_empty(sampled.shape[0], dtype=dtype) for dtype in dtypes)


def register() -> None:
    for name, discard, function in (
        ("next_tokens_by_mask", _MASK, _by_mask),
        ("next_tokens_by_index", _INDICES, _by_index),
        (KUNLUN_NAME, _INDICES, _as_kunlun),
    ):
        _library.define(
            f"{name}(Tensor sampled_token_ids, {discard}, Tensor backup_next_token_ids, "
            "int vocab_size) -> (Tensor, Tensor)"
        )
        _library.impl(name, function, "CompositeExplicitAutograd")
        # Integers have no gradient, and the default handler costs a microsecond to find that out.
        _library.impl(name, torch.library.fallthrough_kernel, "Autograd")
        torch.library.register_fake(f"eagle_patch::{name}", _fake, lib=_library)
    _offer_in_c_namespace()


def _offer_in_c_namespace() -> None:
    """Answer for the name while nobody has defined it.

    Defining it ourselves would abort the process when a library that has it is loaded later.
    """
    ours = getattr(torch.ops.eagle_patch, KUNLUN_NAME)
    base: Any = type(torch.ops._C)

    class Namespace(base):
        def __getattr__(self, name: str) -> Any:
            if name == KUNLUN_NAME and not torch._C._dispatch_has_kernel(f"_C::{name}"):
                return ours
            return super().__getattr__(name)

    torch.ops._C.__class__ = Namespace
