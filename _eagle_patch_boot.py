"""The part of eagle-patch that runs before vLLM is imported: the switch, and the import watcher.

This stands outside the package because importing ``eagle_patch`` activates it, and vLLM imports
every installed plugin whether or not it is wanted. It runs at start-up, so it imports nothing.
"""

import os
import sys

TYPE_CHECKING = False  # importing `typing` would cost more than all the rest
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

    from eagle_patch.patching.registry import Registry

VARIABLE = "EAGLE_PATCH"
#: As the process was given it. Activating sets it, for child processes.
INHERITED = os.environ.get(VARIABLE)


def setting() -> bool | None:
    """True if the variable switches the patches on, False for any other value, None if unset."""
    value = os.environ.get(VARIABLE, "").strip().lower()
    return value in ("1", "true", "yes", "on") if value else None


def activate_if_requested() -> None:
    if setting():
        _or_carry_on(lambda: __import__("eagle_patch").activate())


def plugin() -> None:
    """The ``vllm.general_plugins`` entry point: unlike start-up code, it may raise."""
    value = os.environ.get(VARIABLE, "")
    if setting() is False and value.strip().lower() not in ("0", "false", "no", "off"):
        raise ValueError(f"{VARIABLE}={value!r} is neither on nor off. Set it to 1 or 0.")
    activate_if_requested()


def _or_carry_on(action: "Callable[[], object]") -> None:
    """A fault of ours must not keep vLLM from starting."""
    try:
        action()
    except Exception as error:
        import logging

        os.environ[VARIABLE] = "0"  # so that neither this process nor its children try again
        WATCHER.stop()
        logging.getLogger("vllm.eagle_patch").warning(
            "eagle-patch cannot start, so vLLM runs without its patches: %r. "
            "`eagle-patch status` shows where it fails.",
            error,
        )


class _Watcher:
    """Loads the patches as vLLM starts to load, and tells them when their modules have run.

    Python calls ``find_spec`` under its global import lock, where importing anything could
    deadlock with another thread. So that only wraps the module's loader, which does the work.
    """

    def __init__(self) -> None:
        self.active = False
        #: None until the patches are loaded.
        self.registry: Registry | None = None
        self._finding: set[str] = set()

    def start(self) -> None:
        self.active = True
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)
        if "vllm" in sys.modules:
            _or_carry_on(self.load_patches)

    def stop(self) -> None:
        self.active = False
        # A new list, because another thread may be going through this one.
        sys.meta_path = [finder for finder in sys.meta_path if finder is not self]
        if self.registry:
            self.registry.deactivate()

    def load_patches(self) -> None:
        if self.active and setting() is False:  # the program has changed it since
            self.stop()
        if self.active:
            from eagle_patch.runtime.process import REGISTRY

            self.registry = self.registry or REGISTRY
            self.registry.activate(still_wanted=lambda: self.active)

    def find_spec(self, name: str, path: "Any", target: "Any" = None) -> "ModuleSpec | None":
        if name in self._finding or not self._is_watched(name):
            return None
        self._finding.add(name)  # other finders may ask this one in turn
        try:
            for finder in sys.meta_path:
                if spec := hasattr(finder, "find_spec") and finder.find_spec(name, path, target):
                    if hasattr(spec.loader, "exec_module"):
                        spec.loader = _Loader(spec.loader)  # type: ignore[assignment]
                    return spec
        finally:
            self._finding.remove(name)
        return None

    def _is_watched(self, name: str) -> bool:
        is_vllms = name.partition(".")[0] == "vllm"
        if not (self.registry and self.registry.is_active):
            return is_vllms
        return name in self.registry.watched or (is_vllms and bool(self.registry.half_loaded))


class _Loader:
    def __init__(self, loader: "Any") -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> "Any":
        return getattr(self._loader, name)

    def exec_module(self, module: "ModuleType") -> None:
        if module.__spec__ and module.__spec__.loader is self:  # type: ignore[comparison-overlap]
            module.__spec__.loader = module.__loader__ = self._loader
        if not (WATCHER.registry and WATCHER.registry.is_active):
            _or_carry_on(WATCHER.load_patches)
        self._loader.exec_module(module)
        if registry := WATCHER.registry:
            _or_carry_on(lambda: registry.refresh(just_loaded=module.__name__))


WATCHER = _Watcher()
