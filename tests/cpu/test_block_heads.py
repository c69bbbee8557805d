import pytest

from eagle_patch_reference.engine import launch
from eagle_patch_reference.models.blocks import KINDS
from support.block_cases import block_pair
from support.capabilities import assert_right
from support.marks import needs, slow


@needs("0", "0.20.0")
@pytest.mark.parametrize("kind", [pytest.param(x, marks=[slow] * (x != "dspark")) for x in KINDS])
def test_the_oracles_counts(workshop, kind):
    pair = block_pair(
        workshop, kind, "qwen2"
    )  # without a draft too, 0.13.0 runs Qwen3 wrongly here
    assert_right(launch(pair, patched=True), pair)
