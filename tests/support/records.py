"""How the patch records say that each patch stands on the release under test."""

from eagle_patch.runtime.process import PATCHES
from eagle_patch_reference.process import in_child
from scripts.records import on_release
from support.release import INSTALL


def by_the_record(patch, release=INSTALL.release):
    return on_release(patch, release)


EXPECTED = {patch.name: by_the_record(patch).state.replace("acts", "applied") for patch in PATCHES}


def after_vllm(scenario, *arguments):
    outcome = in_child(scenario, *arguments, env={"EAGLE_PATCH": ""})
    assert outcome.error is None, outcome.log
    return outcome.value
