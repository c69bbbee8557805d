"""Applies patches as their modules load, undoes them, and says how each one stands."""

import ast
import importlib
import sys
import threading
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from typing import Any

from eagle_patch.patching import gate
from eagle_patch.patching.hooks import HookError, Owner, replaced_by, resolve
from eagle_patch.patching.install import Install
from eagle_patch.patching.patch import Patch, State, Verdict
from eagle_patch.patching.probes import tree_of
from eagle_patch.patching.wrapping import Attached

_WAITING = Verdict("waiting", "")


@dataclass(frozen=True)
class PatchStatus:
    name: str
    gives: str
    state: State
    reason: str


class Registry:
    """It imports nothing under its lock, which a thread may await in the middle of an import."""

    def __init__(self, patches: Iterable[Patch[Any]], install: Install) -> None:
        self.patches = tuple(patches)
        self.install = install
        self.is_active = False
        #: Whoever sees one of these modules run must call ``refresh``.
        self.watched: frozenset[str] = frozenset()
        #: Those that were running at activation, too late to be seen.
        self.half_loaded: frozenset[str] = frozenset()
        self._lock = threading.RLock()
        self._verdicts: dict[str, Verdict] = {}
        self._attached: dict[str, list[Attached]] = {}

    def activate(self, still_wanted: Callable[[], bool] = lambda: True) -> None:
        """``still_wanted`` is asked under the lock, as another thread may be deactivating."""
        # Outside the lock: looking for a package takes Python's import lock.
        verdicts = {p.name: gate.by_version(p, self.install) or _WAITING for p in self.patches}
        with self._lock:
            if still_wanted() and not self.is_active:
                self._verdicts = verdicts
                self.watched = frozenset(m for p in self._in("waiting") for m in p.modules)
                self.half_loaded = self.watched.intersection(list(sys.modules))
                self.is_active = True
            self.refresh()

    def deactivate(self) -> None:
        with self._lock:
            self.is_active = False
            for name in reversed(list(self._attached)):
                self._undo(name)
            self._verdicts = {}

    def refresh(self, just_loaded: str = "") -> None:
        """Apply what has become ready, and again what somebody has replaced or reloaded."""
        with self._lock:
            self.half_loaded = frozenset(m for m in self.half_loaded if not _is_loaded(m))
            for patch in self._in("applied"):
                if not self._is_intact(patch):
                    self._undo(patch.name)
                    self._verdicts[patch.name] = _WAITING
            for position, patch in enumerate(self.patches):
                is_ready = all(m == just_loaded or _is_loaded(m) for m in patch.modules)
                if is_ready and self._verdicts.get(patch.name) is _WAITING:
                    self._verdicts[patch.name] = Verdict(
                        "failed", "interrupted while being applied"
                    )
                    self._verdicts[patch.name] = self._apply(patch, position)
            self.install.code.forget()

    def status(self, inactive_because: str = "") -> list[PatchStatus]:
        with self._lock:
            self.refresh()
            return [self._status(patch, inactive_because) for patch in self.patches]

    def load(self, names: Container[str]) -> None:
        """Import what these patches are waiting for."""
        for patch in self._in("waiting"):
            try:
                for module in patch.modules if patch.name in names else ():
                    importlib.import_module(module)
            except Exception as error:
                self._verdicts[patch.name] = Verdict("failed", f"cannot import {module}: {error}")
        self.refresh()

    def applied(self) -> list[Patch[Any]]:
        return self._in("applied")

    def failure(self, patch: Patch[Any]) -> str | None:
        """Why the patch could not be applied, if it has been tried."""
        state, reason = self._verdicts.get(patch.name, _WAITING)
        return reason if state == "failed" else None

    def _in(self, state: State) -> list[Patch[Any]]:
        return [p for p in self.patches if self._verdicts.get(p.name, ("",))[0] == state]

    def _status(self, patch: Patch[Any], inactive_because: str) -> PatchStatus:
        state, reason = self._verdicts.get(patch.name, Verdict("inactive", inactive_because))
        if state == "waiting":
            reason = f"not imported yet: {', '.join(m for m in patch.modules if not _is_loaded(m))}"
        return PatchStatus(patch.name, patch.gives, state, reason)

    def _is_intact(self, patch: Patch[Any]) -> bool:
        try:
            return all(hook.is_intact() for hook in self._attached[patch.name])
        except HookError:
            return False

    def _apply(self, patch: Patch[Any], position: int) -> Verdict:
        """All of the patch or none. An error must not escape: it would fail vLLM's import."""
        other = None
        try:
            other = next(filter(None, (replaced_by(hook.where) for hook in patch.hooks)), None)
            verdict = gate.by_code(patch, self.install, _LoadedCode(self.install))
            if other and (verdict or patch.gives_way):
                return Verdict("not needed", f"{other} has replaced the function")
            if verdict:
                return verdict
            for hook in patch.hooks:
                hook.check()
            attached = self._attached[patch.name] = []
            for hook in patch.hooks:
                attached.append(hook.attach(Owner(position, patch.name)))
        except Exception as error:
            self._undo(patch.name)
            if other and isinstance(error, HookError):
                return Verdict("not needed", f"{other} has replaced the function: {error}")
            reason = str(error) if isinstance(error, HookError) else repr(error)
            return patch.out_of_range(self.install.release) or Verdict("failed", reason)
        reason = f"it wraps {other}'s replacement" if other else f"{self.install} lacks this"
        return Verdict("applied", reason)

    def _undo(self, name: str) -> None:
        for hook in reversed(self._attached.pop(name, [])):
            hook.remove()


@dataclass(frozen=True)
class _LoadedCode:
    """The installed files, but a third party's function where it has replaced one of vLLM's."""

    install: Install

    def tree(self, where: str) -> ast.AST | None:
        return tree_of(resolve(where)) if replaced_by(where) else self.install.code.tree(where)


def _is_loaded(name: str) -> bool:
    """A module is in ``sys.modules`` from before its first line runs."""
    module = sys.modules.get(name)
    return module is not None and not getattr(module.__spec__, "_initializing", False)
