"""Importing this defines the ops that ``portable_steps`` specifies, for vLLM's CPU build."""

import logging

import torch

from eagle_patch_ops import portable_steps
from eagle_patch_ops.compiled_steps import CompiledSteps

_SCHEMAS = {
    "pick_tokens": "(Tensor scores, Tensor? draws) -> Tensor",
    "accept_drafts": "(Tensor drafts, Tensor ends, Tensor picked, Tensor bonus, int longest) "
    "-> Tensor",
    "last_accepted": "(Tensor ends, Tensor counts, Tensor query_starts) -> (Tensor, Tensor)",
    "next_positions": "(Tensor positions, Tensor lengths, Tensor table, int block_size, int limit) "
    "-> (Tensor, Tensor, Tensor)",
}


def _kernels() -> object:
    try:
        return CompiledSteps()
    except OSError as error:
        logging.getLogger("vllm.eagle_patch").warning(
            "Drafts are tested by torch calls: %s.", error
        )
        return portable_steps


KERNELS = _kernels()
_library = torch.library.Library("eagle_patch", "FRAGMENT")
for _name, _schema in _SCHEMAS.items():
    _library.define(_name + _schema)
    _library.impl(_name, getattr(KERNELS, _name), "CPU")

pick_tokens = torch.ops.eagle_patch.pick_tokens.default
accept_drafts = torch.ops.eagle_patch.accept_drafts.default
last_accepted = torch.ops.eagle_patch.last_accepted.default
next_positions = torch.ops.eagle_patch.next_positions.default
