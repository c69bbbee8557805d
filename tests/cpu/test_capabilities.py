"""Each launch against the CPU build's row of the matrix. With ``--record``, it is measured."""

from dataclasses import replace

import pytest

from eagle_patch.matrix import Cell
from support import platform_rows, release
from support.capabilities import assert_right, fault, gist
from support.cpu_build import CASES, IS_REAL, ROW


def with_patches(case, workshop):
    # From 0.28 the build has latent attention, and so gets as far as DeepSeek's experts.
    has_experts = "moe" in case.name or ("deepseek" in case.name and not release.before("0.28.0"))
    if has_experts and not IS_REAL:
        return Cell("not run", reason="The stand-in has no kernels for experts."), None
    pair = case.build(workshop)
    outcome = case.launch(pair, patched=True)
    if fault(outcome, pair):
        alone = case.launch(pair, patched=False, speculative_config=None)
        if found := fault(alone, replace(pair, counts=(0, []))):
            assert "/stand_in/" not in alone.log and "_OpNamespace" not in found, alone.log
            if "MLA is not supported" in found:
                assert "cannot run this target even without a head" in outcome.problems["no-kernel"]
                assert not outcome.began_loading
            reason = f"It fails even without a head: {gist(found)}."
            return Cell("not applicable", reason=reason), alone
    assert_right(outcome, pair)
    assert "of its own" not in outcome.log and "has its own code" not in outcome.log
    return Cell("patched"), outcome


@pytest.mark.parametrize("name", CASES)
def test_capability(workshop, name):
    platform_rows.assert_as_recorded(ROW, CASES[name], with_patches, workshop)


@pytest.mark.measures
@pytest.mark.parametrize("name", CASES)
def test_measure(workshop, name, request):
    folder = request.config.getoption("--record")
    platform_rows.measure(ROW, CASES[name], with_patches, workshop, folder)
