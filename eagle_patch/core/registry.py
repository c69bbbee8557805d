"""Attaches each patch's hooks as their modules load, undoes them, and says how each one stands."""

import importlib
import sys
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from eagle_patch import EaglePatchError
from eagle_patch.core import gate
from eagle_patch.core.gate import Verdict
from eagle_patch.core.hooks import HookError, OnInstance, Owner, is_loaded
from eagle_patch.core.install import Install
from eagle_patch.core.patch import Patch
from eagle_patch.core.wrapping import Attached


@dataclass(frozen=True)
class PatchStatus:
    name: str
    gives: str
    state: str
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
        self._verdicts: dict[Patch[Any], Verdict] = {}
        #: By the hook's place in the patch's verdict.
        self._attached: dict[Patch[Any], dict[int, Attached]] = {}

    def activate(self, still_wanted: Callable[[], bool] = lambda: True) -> None:
        """``still_wanted`` is asked under the lock, as another thread may be deactivating."""
        verdicts = {patch: self._by_files(patch) for patch in self.patches}
        with self._lock:
            if still_wanted() and not self.is_active:
                self._verdicts = verdicts
                self.watched = frozenset(x.module for v in verdicts.values() for x in v.hooks)
                self.half_loaded = self.watched.intersection(list(sys.modules))
                self.is_active = True
            self.refresh()

    def deactivate(self) -> None:
        with self._lock:
            self.is_active = False
            for patch in reversed(list(self._attached)):
                self._undo(patch)
            self._verdicts = {}

    def refresh(self, just_loaded: str = "") -> None:
        """Attach what has become ready, and again what somebody has replaced or reloaded."""
        with self._lock:
            self.half_loaded = frozenset(m for m in self.half_loaded if not is_loaded(m))
            ready = {m for m in self.watched if m == just_loaded or is_loaded(m)}
            for patch in [patch for patch in self._attached if not self._is_intact(patch)]:
                self._undo(patch)
            for position, (patch, verdict) in enumerate(list(self._verdicts.items())):
                due = {i for i, hook in enumerate(verdict.hooks) if hook.module in ready}
                if due - self._attached.get(patch, {}).keys():
                    self._verdicts[patch] = Verdict("failed", "interrupted while being applied")
                    self._verdicts[patch] = self._attach(patch, position, ready)
            self.install.code.forget()

    def status(self, inactive_because: str = "") -> list[PatchStatus]:
        with self._lock:
            self.refresh()
            return [self._status(patch, inactive_because) for patch in self.patches]

    def load(self, is_wanted: Callable[[Patch[Any], str], bool] = lambda *_: True) -> None:
        """Import the modules that patches are waiting for."""
        for patch in list(self._verdicts):
            try:
                for module in self._awaited(patch):
                    if is_wanted(patch, module):
                        importlib.import_module(module)
            except Exception as error:
                with self._lock:
                    self._undo(patch)
                    self._verdicts[patch] = Verdict("failed", f"cannot import {module}: {error}")
        self.refresh()

    def failures(self) -> dict[Patch[Any], str]:
        return {patch: x.reason for patch, x in self._verdicts.items() if x.has_failed}

    def _by_files(self, patch: Patch[Any]) -> Verdict:
        try:
            return gate.decide(patch, self.install)
        except EaglePatchError as error:  # a file that is not Python
            return Verdict("failed", str(error))

    def _awaited(self, patch: Patch[Any]) -> list[str]:
        hooks = self._verdicts[patch].hooks if patch in self._verdicts else ()
        modules = (hook.module for hook in hooks if not isinstance(hook, OnInstance))
        return [module for module in dict.fromkeys(modules) if not is_loaded(module)]

    def _status(self, patch: Patch[Any], inactive_because: str) -> PatchStatus:
        state, reason, _ = self._verdicts.get(patch, ("inactive", inactive_because, ()))
        if awaited := self._awaited(patch):
            state, reason = "waiting", f"not imported yet: {', '.join(awaited)}"
        words = {"acts": "applied", "absent": "failed"}
        return PatchStatus(patch.name, patch.gives, words.get(state, state), reason)

    def _is_intact(self, patch: Patch[Any]) -> bool:
        try:
            return all(hook.is_intact() for hook in self._attached[patch].values())
        except HookError:
            return False

    def _attach(self, patch: Patch[Any], position: int, ready: set[str]) -> Verdict:
        """All of the patch or none. An error must not escape: it would fail vLLM's import."""
        attached = self._attached.setdefault(patch, {})
        try:
            verdict = gate.decide(patch, self.install, is_loaded=ready.__contains__)
            for index, hook in enumerate(verdict.hooks):
                if hook.module in ready and index not in attached:
                    attached[index] = hook.attach(Owner(position, patch.name))
        except Exception as error:
            verdict = Verdict("failed", repr(error))
        if verdict.state != "acts":
            self._undo(patch)
        return verdict

    def _undo(self, patch: Patch[Any]) -> None:
        for hook in reversed(self._attached.pop(patch, {}).values()):
            hook.remove()
