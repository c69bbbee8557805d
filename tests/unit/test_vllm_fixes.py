"""The list of vLLM's own fixes names real releases and patches, and says what became of each."""

from pathlib import Path

import pytest
import yaml
from packaging.version import Version

import eagle_patch
from eagle_patch import matrix
from eagle_patch.runtime.process import PATCHES

_FILES = sorted((Path(eagle_patch.__file__).parent / "vllm_fixes").glob("*.yaml"))
_OUTCOMES = {"patches", "does_not_apply", "open"}


@pytest.mark.parametrize("path", _FILES, ids=lambda path: path.stem)
def test_each_fix_has_its_releases_and_one_outcome(path):
    fixes = yaml.safe_load(path.read_text("utf-8"))
    for fix in fixes:
        assert fix.keys() - _OUTCOMES == {"fixed_in", "since", "where", "fault"}, fix
        assert len(fix.keys() & _OUTCOMES) == 1, fix
        assert {fix["since"], fix["fixed_in"]} <= matrix.load().keys(), fix
        assert Version(fix["since"]) < Version(fix["fixed_in"]), fix
        assert set(fix.get("patches", ())) <= {patch.name for patch in PATCHES}, fix
    assert fixes == sorted(fixes, key=lambda fix: Version(fix["fixed_in"]))
