"""Decides which patches a launch gets, and whether it can work.

A launch, ``check`` and ``bench`` all ask here, and so cannot disagree.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from eagle_patch.drafts.fit import misfits
from eagle_patch.launch import limits
from eagle_patch.launch.facts import Launch
from eagle_patch.launch.problems import LaunchError, Problem
from eagle_patch.patching import gate
from eagle_patch.patching.install import Install
from eagle_patch.patching.patch import Patch as Record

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
    #: Those that its version calls for, but whose gap this build has closed.
    already_fixed: tuple[str, ...]
    problems: tuple[Problem, ...]

    def raise_problems(self) -> None:
        if self.problems:
            pair = f"{self.launch.draft.location} cannot draft for {self.launch.target.location}."
            raise LaunchError.of(self.problems, pair)


def make_plan(launch: Launch, install: Install, patches: Iterable[Patch], failure: Failure) -> Plan:
    needed, already_fixed, unmet = [], [], []
    for patch in patches:
        if not patch.needed_by(launch):
            continue
        verdict = gate.by_version(patch, install) or gate.by_code(patch, install, install.code)
        if verdict is gate.ALREADY_FIXED and install.is_final:
            already_fixed.append(patch.name)
        if verdict is None or verdict.state == "failed":
            needed.append(patch.name)
            if reason := failure(patch) or (verdict and verdict.reason):
                unmet.append(failed_patch(patch, install, reason))
            unmet += [Problem("unsupported", text) for text in patch.refusals(launch)]
    problems = (*_misfits(launch), *limits.exceeded(launch, install), *unmet)
    return Plan(launch, str(install), tuple(needed), tuple(already_fixed), problems)


def failed_patch(patch: Patch, install: Install, reason: str) -> Problem:
    return Problem(
        "patch-failed",
        f"This launch needs the patch {patch.name!r} ({patch.gives}), which cannot be applied to "
        f"{install}: {reason}. Use a release that eagle-patch was tested on, "
        "or set EAGLE_PATCH=0 to run vLLM as it is.",
    )


def _misfits(launch: Launch) -> Iterator[Problem]:
    draft = launch.draft
    if draft.shapes is not None and draft.method not in (launch.method, None):
        text = f'It is not a head for method "{launch.method}": use "{draft.method}".'
        yield Problem("wrong-method", text)
        return
    for aspect, texts in misfits(launch.target, draft, launch.aux).items():
        yield from (Problem(f"misfit-{aspect}", text) for text in texts)
