"""Whether a patch acts. ``status``, ``drift``, ``check`` and the launch all ask ``decide``."""

import ast
import functools
import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

from packaging.version import Version

from eagle_patch.core.hooks import Hook, OnInstance, Wrap, replaced_by, resolve
from eagle_patch.core.install import Install
from eagle_patch.core.patch import Gap, Part, Patch, Variant
from eagle_patch.core.signs import Code, tree_of

ALREADY_FIXED = "this build of vLLM already has the fix"
_FOR_OTHERS = "it is for other releases of vLLM"
_UNKNOWN_CODE = "vLLM's code has neither the problem that the patch corrects nor a known fix"


class Verdict(NamedTuple):
    #: ``absent`` is a failure in a build with no version, which may not need the patch at all.
    state: Literal["acts", "native", "not needed", "failed", "absent"]
    reason: str
    #: If it acts: those of the variants that fit.
    hooks: tuple[Hook, ...] = ()

    @property
    def has_failed(self) -> bool:
        return self.state in ("failed", "absent")


class Runner(Protocol):
    """What a worker has built."""

    def has_work_for(self, hooks: Sequence[Hook]) -> bool: ...

    def bypassing(self, hooks: Sequence[Hook]) -> str | None:
        """Who has code of its own in place of one of these, if anybody has."""


def decide(
    patch: Patch[Any],
    build: Install,
    *,
    launch: object = None,
    is_loaded: Callable[[str], bool] | None = None,
    runner: Runner | None = None,
) -> Verdict:
    """By the build's files, and by as much more as is known. Nothing here imports vLLM.

    With ``is_loaded``, the modules of this process count too: a plugin may have changed them.
    """
    if launch is not None and not patch.needed_by(launch):
        return Verdict("not needed", "this launch does not need it")
    verdict = _by_files(patch, build)
    if verdict.state == "acts" and is_loaded:
        verdict = _by_modules(patch, build, verdict, is_loaded)
    if verdict.state == "acts" and runner:
        if not runner.has_work_for(verdict.hooks):
            return Verdict("not needed", "it is for vLLM's other model runner")
        if owner := runner.bypassing(verdict.hooks):
            state: Any = "failed" if patch.is_feature else "not needed"
            return Verdict(state, f"{owner} has a model runner or a drafter of its own")
    return verdict


@functools.cache
def _by_files(patch: Patch[Any], build: Install) -> Verdict:
    if build.root is None:
        return Verdict("not needed", "vLLM is not installed")
    return _choose_hooks(patch.gap, patch.hooks, build)


def _choose_hooks(gap: Gap, parts: Sequence[Part], build: Install) -> Verdict:
    # A build between releases may have more or less than its number says.
    by_version = _out_of_range(gap, build.release)
    if by_version and build.is_final:
        return by_version
    own = [part for part in parts if isinstance(part, Hook)]
    if any(x.where.startswith(build.bypassed) for x in own if not isinstance(x, OnInstance)):
        return Verdict("not needed", f"{build.plugin} replaces this part of vLLM")
    if not build.is_as_published and (verdict := _by_code(gap, own, build, build.code)):
        return by_version or verdict
    variants = [_choose_hooks(x.gap, x.hooks, build) for x in parts if isinstance(x, Variant)]
    if failed := [verdict for verdict in variants if verdict.has_failed]:
        return by_version or failed[0]
    hooks = (*own, *(hook for verdict in variants for hook in verdict.hooks))
    if variants and not hooks:
        return by_version or max(variants, key=lambda x: x.reason == ALREADY_FIXED)
    return Verdict("acts", f"{build} lacks this", hooks)


def _out_of_range(gap: Gap, release: Version | None) -> Verdict | None:
    for bound in filter(None, gap.releases.split(",")):
        limit = Version(bound.lstrip("<>="))
        if release and bound.startswith("<") and release >= limit:
            return Verdict("native", f"vLLM {limit} and later have this built in")
        if release and bound.startswith(">=") and release < limit:
            return Verdict("not needed", f"releases before vLLM {limit} do not need it")
    return None


def _by_code(gap: Gap, hooks: Iterable[Hook], build: Install, code: Code) -> Verdict | None:
    """None if the code has the gap, and all that the hooks attach to."""
    if gap.fix and gap.fix.is_in(code):
        return Verdict("native", ALREADY_FIXED)
    seen = gap.sign.look(code) if gap.sign else "found"
    faults = {fault: hook.module for hook in hooks if (fault := hook.fault_in_files(build.code))}
    if not build.is_final:
        lacks_module = gap.releases and not all(map(build.code.has_module, faults.values()))
        if seen == "other shape" or lacks_module or (seen != "found" and not gap.fix):
            return Verdict("not needed", _FOR_OTHERS)
    if faults:
        state: Any = "absent" if gap.releases and not (build.release or gap.sign) else "failed"
        return Verdict(state, "; ".join(faults))
    if seen == "changed" and not gap.fix:
        return Verdict("native", ALREADY_FIXED)
    return None if seen == "found" else Verdict("failed", _UNKNOWN_CODE)


def _by_modules(
    patch: Patch[Any], build: Install, verdict: Verdict, is_loaded: Callable[[str], bool]
) -> Verdict:
    hooks = [hook for hook in verdict.hooks if is_loaded(hook.module)]
    for hook in hooks:
        fault, other = hook.fault_as_loaded(), replaced_by(hook.where)
        if other and (fault or (isinstance(hook, Wrap) and hook.answers_alone)):
            return Verdict("not needed", f"{other} has replaced the function")
        if fault:
            return _out_of_range(patch.gap, build.release) or Verdict("failed", fault)
    places = [hook.where for hook in hooks] + (patch.gap.fix.places() if patch.gap.fix else [])
    if not (other := next(filter(None, map(replaced_by, places)), None)):
        return verdict
    if _by_code(patch.gap, (), build, _LoadedCode(build)):
        return Verdict("not needed", f"{other} has replaced the function")
    return verdict._replace(reason=f"it wraps {other}'s replacement")


@dataclass(frozen=True)
class _LoadedCode:
    """The installed files, but a third party's function where it has replaced one of vLLM's."""

    build: Install

    def tree(self, where: str) -> ast.AST | None:
        is_theirs = replaced_by(where) and not _calls_the_original(where)
        return tree_of(resolve(where)) if is_theirs else self.build.code.tree(where)


def _calls_the_original(where: str) -> bool:
    """As a third party's wrapper does, which leaves vLLM's fault in place."""
    if not inspect.isfunction(theirs := inspect.unwrap(resolve(where))):
        return False
    used = inspect.getclosurevars(theirs)
    functions = map(
        inspect.unwrap, filter(callable, (*used.nonlocals.values(), *used.globals.values()))
    )
    name = re.split("[.:]", where)[-1]
    return any(
        getattr(x, "__name__", "") == name and str(x.__module__).startswith("vllm.")
        for x in functions
    )
