"""Whether a build of vLLM is to get a patch. Nothing here imports vLLM.

Each function gives the reason not to apply it, or None.
"""

from typing import Any

from eagle_patch.patching.install import Install
from eagle_patch.patching.patch import Patch, Verdict
from eagle_patch.patching.probes import Code

ALREADY_FIXED = Verdict("native", "this build of vLLM already has the fix")


def by_version(patch: Patch[Any], install: Install) -> Verdict | None:
    """What the version and the list of files can tell."""
    if install.root is None:
        return Verdict("not needed", "vLLM is not installed")
    out_of_range = patch.out_of_range(install.release)
    if out_of_range and install.is_final:
        return out_of_range
    if patch.bypassed_by:
        return Verdict("not needed", f"{patch.bypassed_by} replaces this part of vLLM")
    for module in patch.modules:
        if not install.has_module(module):
            reason = f"{install} has no {module}"
            return out_of_range or Verdict("failed" if install.is_final else "not needed", reason)
    return None


def by_code(patch: Patch[Any], install: Install, code: Code) -> Verdict | None:
    out_of_range = patch.out_of_range(install.release)
    if patch.fits and not install.is_final and not patch.fits.is_in(code):
        return out_of_range or Verdict("not needed", "it is for other releases of vLLM")
    answer = patch.probe.answer(code) if patch.probe else "open"
    if answer == "unknown":
        reason = "vLLM's code has neither the problem that the patch corrects nor a known fix"
        return out_of_range or Verdict("failed", reason)
    return (out_of_range or ALREADY_FIXED) if answer == "closed" else None
