"""From vLLM 0.19, their block table calls this kernel of vLLM's even where there is no Triton."""

import torch
import wrapt


class _SlotMapping:
    def __getitem__(self, grid):
        return self._fill

    @staticmethod
    def _fill(count, most, starts, positions, blocks, stride, size, slots, *_, PAD_ID, **__):
        rows = torch.arange(len(starts) - 1).repeat_interleave(starts.diff().long())
        places = positions[: len(rows)]
        slots[: len(rows)] = blocks[rows, places // size] * size + places % size
        slots[count:most] = PAD_ID


def _replace(module):
    module._compute_slot_mapping_kernel = _SlotMapping()


def install():
    wrapt.register_post_import_hook(_replace, "vllm.v1.worker.block_table")
