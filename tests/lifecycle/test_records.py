"""The patch records agree with this release's code. `make matrix` runs these on every release.

Where a record has no probe, `engine/test_evidence.py` is what notices vLLM's own fix.
"""

import pytest

from support import lifecycle
from support.marks import every_release
from support.records import EXPECTED, after_vllm
from support.release import INSTALL


def applied(states):
    return {name for name, state in states.items() if state == "applied"}


@pytest.mark.parametrize("suffix", ["", "+cpu", ".post1+empty"])
def test_the_version_decides_for_a_release(suffix):
    assert after_vllm(lifecycle.activate_as, f"{INSTALL.release}{suffix}") == EXPECTED


@pytest.mark.parametrize("version", ["0.1.dev1+g0000000", "", "{}rc1", "{}.dev12+g1234567"])
@every_release
def test_the_code_alone_selects_the_same_patches_for_any_other_build(version):
    states = after_vllm(lifecycle.activate_as, version.format(INSTALL.release))
    assert applied(states) == applied(EXPECTED)
    assert "failed" not in states.values()
