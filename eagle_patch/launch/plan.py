"""Decides which patches a launch gets, and whether it can work.

A launch, ``check`` and ``bench`` all ask here, and so cannot disagree.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from eagle_patch.checkpoints.blocks import Block
from eagle_patch.checkpoints.fit import cautions, fc_misfits, misfits, signs_of_another_target
from eagle_patch.core import Harm, Install, gate, hooks, patch
from eagle_patch.launch import limits
from eagle_patch.launch.drafting import LENGTH, LOOKUP
from eagle_patch.launch.facts import Launch
from eagle_patch.launch.methods import Subject, method_named
from eagle_patch.launch.problems import LaunchError, Problem
from eagle_patch.text import printable

#: The record of a patch whose ``needed_by`` is given a launch.
Patch = patch.Patch[Launch]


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
            pair = f"{self.launch.head.location} cannot draft for {self.launch.target.location}."
            raise LaunchError.of(self.problems, pair)


def about(
    subject: Subject, *records: Patch, only: Callable[[Launch], bool] = bool
) -> tuple[Patch, ...]:
    """The records, for the launches that pass ``only`` and whose method gets the subject."""

    def limited(own: Patch) -> Patch:
        return replace(
            own, needed_by=lambda x: subject in x.method.gets and only(x) and own.needed_by(x)
        )

    return tuple(map(limited, records))


def make_plan(launch: Launch, install: Install, records: Iterable[Patch]) -> Plan:
    verdicts = {
        x: gate.decide(x, install, launch=launch, is_loaded=hooks.is_loaded) for x in records
    }
    acting = [x for x, verdict in verdicts.items() if verdict.state == "acts"]
    fixed = (x.name for x, verdict in verdicts.items() if verdict.reason == gate.ALREADY_FIXED)
    failed = {x: verdict.reason for x, verdict in verdicts.items() if verdict.has_failed}
    if launch.method.has_drafter and not launch.method.has_head:  # any crash would be stock's
        failed = {x: why for x, why in failed.items() if x.without_it is not Harm.CRASH}
    unmet, losses = if_lacking(failed, install)
    if launch.method.has_head:
        unmet[:0] = *_misfits(launch), *limits.exceeded(launch, install)
    unmet += [Problem("unsupported", text) for x in acting for text in x.refusals(launch)]
    losses += [text for x in acting for text in x.warnings(launch)]
    return Plan(
        launch,
        str(install),
        tuple(x.name for x in acting),
        tuple(fixed) if install.is_final else (),
        tuple(unmet),
        tuple(map(printable, (*_warnings(launch), *losses))),
    )


def if_lacking(
    reasons: Mapping[Patch, str], install: Install, code: str = "patch-failed"
) -> tuple[list[Problem], list[str]]:
    """For patches that are needed and cannot act: why the launch stops, and what it is told."""
    problems, warnings = [], []
    for record, reason in reasons.items():
        lack = (
            f"This launch needs the patch {record.name!r} ({record.gives}), which cannot act on "
            f"{install}: {reason}."
        )
        if record.without_it is Harm.FEWER_DRAFTS:
            warnings.append(f"{lack} The output is right, but fewer drafts may be accepted.")
        elif record.without_it is not Harm.SLOWER:
            text = (
                f"{lack} That could mean {record.without_it.value}. Use a build that was tested, "
                "leave out the option that needs it, or set EAGLE_PATCH=0 to run vLLM as it is."
            )
            problems.append(Problem(code, text))
    return problems, warnings


def _misfits(launch: Launch) -> Iterator[Problem]:
    head, method = launch.head, launch.method
    # One checkpoint may serve both of the methods that draft blocks.
    own = method_named(head.method)
    fits = own.name == method.name or (own.drafts_block and method.drafts_block)
    if head.shapes is not None and own.has_head and not fits:
        yield Problem(
            "wrong-method", f'It is not a head for method "{method.name}": use "{own.name}".'
        )
    elif method.drafts_block and launch.aux and not Block(head).is_known:
        yield from (Problem("misfit-sizes", x) for x in fc_misfits(launch.target, head, launch.aux))
    else:
        block_of = launch.num_speculative_tokens * method.drafts_block
        for aspect, texts in misfits(launch.target, head, launch.aux, block_of).items():
            yield from (Problem(f"misfit-{aspect}", text) for text in texts)


def _warnings(launch: Launch) -> Iterator[str]:
    if launch.method.has_head:
        yield from signs_of_another_target(launch.target, launch.head, launch.aux)
    if launch.method.is_eagle:
        yield from cautions(launch.target, launch.head, launch.aux)
        yield from map(str, launch.readings.doubts)
    if launch.drafting.is_asked_for and Subject.DRAFT_CONTROL not in launch.method.gets:
        yield f"{LENGTH} and {LOOKUP} are for heads and MTP, not for {launch.method.name}."
