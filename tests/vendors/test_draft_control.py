"""Draft lengths that change, and lookup, through the vendor's own runner and drafter."""

import pytest

from support import draft_oracle, vendor
from support.draft_oracle import assert_every_draft_right
from support.marks import slow
from support.switching_off import switch_off_in_children

WAYS = [pytest.param({}, id="default")]
if vendor.is_ascend("0.13"):
    WAYS = [pytest.param({"async_scheduling": x}, id=f"async-{x}") for x in (False, True)]


@pytest.mark.parametrize("options", WAYS)
def test_every_draft(workshop, options):
    assert_every_draft_right(draft_oracle.build(workshop), **options)


@pytest.mark.parametrize("options", WAYS)
def test_every_draft_without_a_head(workshop, options):
    assert_every_draft_right(draft_oracle.build(workshop), speculative_config=None, **options)


@slow
def test_with_latent_attention(workshop):
    assert_every_draft_right(draft_oracle.build(workshop, "deepseek_v3"))


if vendor.NAME == "ascend":

    @slow
    @pytest.mark.parametrize("mode", ["PIECEWISE", "FULL_DECODE_ONLY"])
    def test_with_graphs(workshop, mode):
        options = vendor.with_graphs(mode)
        assert_every_draft_right(draft_oracle.build(workshop), shortens=False, **options)


if vendor.is_ascend(until="0.34"):

    @slow
    def test_it_fails_without_its_patch(workshop, monkeypatch):
        switch_off_in_children("ascend-draft-control", monkeypatch)
        with pytest.raises(AssertionError):
            assert_every_draft_right(draft_oracle.build(workshop), shortens=False)
