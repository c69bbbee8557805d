"""A head computes what it was trained to, whichever keys its config uses."""

import pytest

from eagle_patch_reference.engine import launch, with_graphs
from support import release
from support.capabilities import assert_right
from support.head_cases import HEADS, in_a_subfolder, untruncated_yarn
from support.marks import every_release, needs, slow

#: CI runs the others on the default release only.
EVERYWHERE = "base_in_rope_parameters", "yarn_shorter_than_the_prompt", "sliding_window"


def launched(built, **more):
    pair, options = built if isinstance(built, tuple) else (built, {})
    outcome = launch(pair, patched=True, **options | more)
    assert_right(outcome, pair)
    return outcome


@pytest.mark.parametrize(
    "name", [pytest.param(x, marks=[every_release] if x in EVERYWHERE else []) for x in HEADS]
)
def test_it_drafts_as_trained(workshop, name):
    launched(HEADS[name](workshop))


@slow
@needs("0.10.1")
@pytest.mark.parametrize("name", HEADS)
def test_with_graphs(workshop, name):
    assert launched(HEADS[name](workshop), **with_graphs()).replayed == release.REPLAYED


@needs("0", until="0.12.0")
def test_a_key_that_cannot_be_honoured_is_named(workshop):
    assert "truncate" in launched(untruncated_yarn(workshop)).log


@every_release
@needs("0.34.0")
def test_a_head_in_a_subfolder_of_its_target(workshop):
    launched(in_a_subfolder(workshop))


def fill_new_tensors_with_nan():
    import torch

    torch.use_deterministic_algorithms(True, warn_only=True)


def test_a_bias_on_fc_puts_none_on_attention(workshop):
    """One there would never be loaded, and new memory is often zero."""
    pair = HEADS["llama_eagle1_with_a_bias_on_fc"](workshop)
    launched(pair, prepare=fill_new_tensors_with_nan)
