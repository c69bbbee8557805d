"""The soak, on the vendor's own platform."""

import pytest
from engine.test_soak import test_measure

from support.marks import slow
from support.soak_launches import PLAIN, assert_nothing_found

__all__ = ["test_measure"]


@slow
@pytest.mark.parametrize(("target", "drafting"), [("dense", "lookup"), ("latent", "fixed")])
def test_a_short_one(workshop, target, drafting):
    launch = PLAIN | {"target": target, "drafting": drafting, "cache": "small"}
    assert assert_nothing_found(workshop, launch, seed=0, rounds=24)
