"""How the patch records say that each patch stands on the release under test."""

from eagle_patch.runtime.process import PATCHES
from eagle_patch_reference.process import in_child
from support.release import INSTALL


def _expected_state(patch):
    state, _ = patch.out_of_range(INSTALL.release) or ("applied", "")
    return state


EXPECTED = {patch.name: _expected_state(patch) for patch in PATCHES}


def after_vllm(scenario, *arguments):
    outcome = in_child(scenario, *arguments, env={"EAGLE_PATCH": ""})
    assert outcome.error is None, outcome.log
    return outcome.value
