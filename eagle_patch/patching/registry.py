"""Applies patches as their modules load, undoes them, and says how each one stands."""

import importlib
import sys
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import wrapt

from eagle_patch.patching.hooks import Attached, TargetError
from eagle_patch.patching.install import Install
from eagle_patch.patching.patch import Patch

State = Literal["applied", "waiting", "native", "not needed", "failed", "inactive"]


@dataclass(frozen=True)
class PatchStatus:
    name: str
    gives: str
    state: State
    reason: str


class Registry:
    def __init__(self, patches: Iterable[Patch], install: Install) -> None:
        self.patches = tuple(patches)
        self.install = install
        self._lock = threading.RLock()
        self._active = False
        self._watched: set[str] = set()
        self._half_loaded: set[str] = set()
        self._verdicts: dict[str, tuple[State, str]] = {}
        self._attached: dict[str, list[Attached]] = {}

    def activate(self) -> None:
        """Cheap when already active, and so called on every import of a vLLM module."""
        if self._active:
            if finished := {module for module in self._half_loaded if _is_loaded(module)}:
                self._half_loaded -= finished
                self._advance()
            return
        with self._lock:
            self._active = True
            for patch in self.patches:
                self._verdicts[patch.name] = self._gate(patch) or ("waiting", "")
            modules = {module for patch in self._in("waiting") for module in patch.modules}
            # wrapt's import hooks cannot be removed, so each is registered once.
            modules, self._watched = modules - self._watched, modules | self._watched
        # It is too late for an import hook on these.
        self._half_loaded |= {m for m in modules & sys.modules.keys() if not _is_loaded(m)}
        for module in modules - sys.modules.keys():
            wrapt.register_post_import_hook(lambda loaded: self._advance(loaded.__name__), module)
        self._advance()

    def deactivate(self) -> None:
        with self._lock:
            self._active = False
            for name in reversed(list(self._attached)):
                self._undo(name)
            self._verdicts.clear()

    def refresh(self) -> None:
        """Wrap again what somebody has replaced since it was patched."""
        self._advance()

    def status(self, inactive_because: str = "") -> list[PatchStatus]:
        self._advance()
        return [
            PatchStatus(patch.name, patch.gives, *self._verdict(patch, inactive_because))
            for patch in self.patches
        ]

    def candidates(self, launch: object) -> list[Patch]:
        """The patches that a launch needs, as far as the version tells."""
        return [p for p in self.patches if not self._gate(p) and p.needed_by(launch)]

    def load(self, patches: Iterable[Patch]) -> None:
        """Import what these patches are waiting for."""
        for patch in patches:
            if patch not in self._in("waiting"):
                continue
            try:
                for module in patch.modules:
                    importlib.import_module(module)
            except Exception as error:
                self._verdicts[patch.name] = "failed", f"cannot import {module}: {error}"
        self._advance()

    def failures(self, patches: Iterable[Patch]) -> list[PatchStatus]:
        names = {patch.name for patch in patches}
        return [s for s in self.status() if s.name in names and s.state == "failed"]

    def _in(self, state: State) -> list[Patch]:
        return [p for p in self.patches if self._verdicts.get(p.name, ("",))[0] == state]

    def _verdict(self, patch: Patch, inactive_because: str) -> tuple[State, str]:
        state, reason = self._verdicts.get(patch.name, ("inactive", inactive_because))
        if state == "waiting":
            reason = f"for {', '.join(m for m in patch.modules if not _is_loaded(m))}"
        return state, reason

    def _gate(self, patch: Patch) -> tuple[State, str] | None:
        """The verdict, if it can be given before the patch's modules are loaded."""
        if self.install.root is None:
            return "not needed", "vLLM is not installed"
        by_version = self._by_version(patch)
        if by_version and self.install.is_final:
            return by_version
        for module in patch.modules:
            if not self.install.has_module(module):
                reason = f"{self.install} has no {module}"
                return by_version or ("failed" if self.install.is_final else "not needed", reason)
        return None

    def _by_version(self, patch: Patch) -> tuple[State, str] | None:
        release = self.install.release
        return patch.out_of_range(release) if release else None

    def _advance(self, just_loaded: str = "") -> None:
        with self._lock:
            # A target that somebody replaced after we wrapped it is judged afresh.
            for patch in self._in("applied"):
                if not all(hook.is_intact() for hook in self._attached[patch.name]):
                    self._undo(patch.name)
                    self._verdicts[patch.name] = "waiting", ""
            for patch in self.patches:
                ready = all(m == just_loaded or _is_loaded(m) for m in patch.modules)
                if ready and patch in self._in("waiting"):
                    # Applying may import, and so come back here.
                    self._verdicts[patch.name] = "failed", "interrupted while being applied"
                    self._verdicts[patch.name] = self._apply(patch)

    def _apply(self, patch: Patch) -> tuple[State, str]:
        """All of the patch or none. An error must not escape: it would fail vLLM's import."""
        owner = next(filter(None, (hook.other_owner() for hook in patch.hooks)), None)
        try:
            if not ((self.install.is_final or patch.fits()) and patch.has_gap()):
                if owner:
                    return "not needed", f"left to {owner}"
                return self._by_version(patch) or ("native", "this build does not have the gap")
            for hook in patch.hooks:
                hook.check()
            attached = self._attached[patch.name] = []
            for hook in patch.hooks:
                attached.append(hook.attach())
        except Exception as error:
            self._undo(patch.name)
            if owner and isinstance(error, TargetError):
                return "not needed", f"left to {owner}, since its {error}"
            reason = str(error) if isinstance(error, TargetError) else repr(error)
            return self._by_version(patch) or ("failed", reason)
        return "applied", f"around {owner}'s version" if owner else f"{self.install} lacks this"

    def _undo(self, name: str) -> None:
        for hook in reversed(self._attached.pop(name, [])):
            hook.remove()


def _is_loaded(name: str) -> bool:
    """A module is in ``sys.modules`` from before its first line runs."""
    module = sys.modules.get(name)
    return module is not None and not getattr(module.__spec__, "_initializing", False)
