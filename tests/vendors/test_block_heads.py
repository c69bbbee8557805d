"""Block heads through the vendor's own runner, drafter and attention."""

import pytest

from eagle_patch.launch.drafting import LENGTH
from eagle_patch_reference.engine import launch
from support import vendor
from support.block_cases import block_pair, fitted
from support.capabilities import assert_right
from support.marks import slow

_IS_REFUSED = vendor.is_ascend(until="0.13.0rc2")
pytestmark = pytest.mark.skipif(vendor.is_ascend("0.28"), reason="the drafter is the vendor's own")


@pytest.mark.parametrize(
    ("kind", "family"), [("dflash2", "qwen3"), pytest.param("dspark", "deepseek_v3", marks=slow)]
)
def test_the_oracles_counts(workshop, kind, family):
    # vllm-ascend's DeepSeek rounds a little even in float32, so that head's guesses lead by more.
    rounding = {"target": {"same_experts": True}, "lead": 1.0} if family == "deepseek_v3" else {}
    pair = block_pair(workshop, kind, family, **rounding)
    outcome = launch(pair, patched=True)
    if _IS_REFUSED:
        assert "cannot run a block head" in outcome.problems["unsupported"]
    else:
        assert_right(outcome, pair)


@slow
@pytest.mark.skipif(_IS_REFUSED, reason="it is refused")
def test_with_graphs_and_a_shorter_length(workshop):
    target, head = fitted(workshop, "dflash2")
    pair, (drafts, accepted) = workshop.block_pair(target, head), head.counts(tested=2)
    options = vendor.with_graphs("PIECEWISE")
    env = options.pop("env", {}) | {LENGTH: "2"}
    outcome = launch(pair, patched=True, env=env, **options)
    assert outcome.value and outcome.value.counts == (drafts, [*accepted, 0, 0]), outcome.log
