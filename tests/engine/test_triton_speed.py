"""The reference platform's short cuts leave Triton's results as they are."""

import torch
import triton
from triton import language

from eagle_patch_reference.platform import triton_speed
from eagle_patch_reference.process import in_child
from support.marks import every_release, needs


@triton.jit
def draw(out, seed, start):
    places = language.arange(0, 64)
    language.store(out + places, language.rand(seed, start + places))
    language.store(out + 64, language.rand(seed, start))


def numbers(is_hastened):
    if is_hastened:
        triton_speed.hasten()
    rows = torch.zeros(3, 65)
    for row, (seed, start) in zip(rows, [(0, 0), (2**40 + 7, 99), (-5, 2**35)], strict=True):
        draw[(1,)](row, seed, start)
    return rows.tolist()


@every_release
@needs("0.12.0")  # from which a kernel draws them
def test_the_random_numbers():
    theirs, ours = (in_child(numbers, x, env={}) for x in (False, True))
    assert ours.value == theirs.value, ours.log
    assert len({*theirs.value[1]}) == 64
