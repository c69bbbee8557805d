"""Decides which patches a launch gets, and whether it can work.

A launch, ``check`` and ``bench`` all ask here, and so cannot disagree.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from eagle_patch.drafts.checkpoint import BLOCK_METHODS
from eagle_patch.drafts.fit import block_misfits, cautions, misfits, signs_of_another_target
from eagle_patch.launch import limits
from eagle_patch.launch.drafting import LENGTH, LOOKUP
from eagle_patch.launch.facts import Launch
from eagle_patch.launch.problems import LaunchError, Problem
from eagle_patch.patching import gate
from eagle_patch.patching.install import Install
from eagle_patch.patching.patch import Patch as Record
from eagle_patch.text import printable

#: The record of a patch whose ``needed_by`` is given a launch.
Patch = Record[Launch]
#: Why a patch does not attach, if it does not: from the loaded modules, or else from their files.
Failure = Callable[[Patch], str | None]


@dataclass(frozen=True)
class Plan:
    launch: Launch
    #: The build of vLLM, as messages name it.
    vllm: str
    #: Only these patches' steps run.
    patches: tuple[str, ...]
    #: Those that its version calls for, but for which this build already has vLLM's fix.
    already_fixed: tuple[str, ...]
    problems: tuple[Problem, ...]
    #: What does not stop the launch, but may cost it drafts.
    warnings: tuple[str, ...] = ()

    def raise_problems(self) -> None:
        if self.problems:
            pair = f"{self.launch.draft.location} cannot draft for {self.launch.target.location}."
            raise LaunchError.of(self.problems, pair)


def make_plan(launch: Launch, install: Install, patches: Iterable[Patch], failure: Failure) -> Plan:
    needed, already_fixed, unmet, warnings = [], [], [], list(_warnings(launch))
    for patch in patches:
        if (launch.drafts_blocks and not patch.serves_any_draft) or not patch.needed_by(launch):
            continue
        verdict = gate.by_version(patch, install) or gate.by_code(patch, install, install.code)
        if verdict is gate.ALREADY_FIXED and install.is_final:
            already_fixed.append(patch.name)
        if verdict is None or verdict.state == "failed":
            needed.append(patch.name)
            if reason := failure(patch) or (verdict and verdict.reason):
                unmet.append(failed_patch(patch, install, reason))
            unmet += [Problem("unsupported", text) for text in patch.refusals(launch)]
            warnings += patch.warnings(launch)
    problems = (*_misfits(launch), *limits.exceeded(launch, install), *unmet)
    shown = tuple(map(printable, warnings))
    return Plan(launch, str(install), tuple(needed), tuple(already_fixed), problems, shown)


def failed_patch(patch: Patch, install: Install, reason: str) -> Problem:
    return Problem(
        "patch-failed",
        f"This launch needs the patch {patch.name!r} ({patch.gives}), which cannot be applied to "
        f"{install}: {reason}. Use a release that eagle-patch was tested on, "
        "or set EAGLE_PATCH=0 to run vLLM as it is.",
    )


def _misfits(launch: Launch) -> Iterator[Problem]:
    draft = launch.draft
    # One checkpoint may serve both of the methods that draft blocks.
    fitting = BLOCK_METHODS if launch.drafts_blocks else (launch.method,)
    if draft.shapes is not None and draft.method not in (*fitting, None):
        text = f'It is not a head for method "{launch.method}": use "{draft.method}".'
        yield Problem("wrong-method", text)
        return
    if launch.drafts_blocks and launch.aux:
        texts = block_misfits(launch.target, draft, launch.aux)
        yield from (Problem("misfit-sizes", text) for text in texts)
        return
    for aspect, texts in misfits(launch.target, draft, launch.aux).items():
        yield from (Problem(f"misfit-{aspect}", text) for text in texts)


def _warnings(launch: Launch) -> Iterator[str]:
    yield from signs_of_another_target(launch.target, launch.draft, launch.aux)
    if not launch.drafts_blocks:
        yield from cautions(launch.target, launch.draft, launch.aux)
        yield from map(str, launch.readings.doubts)
    elif launch.drafting.is_asked_for:
        yield f"{LENGTH} and {LOOKUP} are for EAGLE heads, and do nothing for {launch.method}."
