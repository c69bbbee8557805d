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

    from eagle_patch.core.registry import Registry

VARIABLE = "EAGLE_PATCH"
#: As the process was given it. Activating sets it, for child processes.
INHERITED = os.environ.get(VARIABLE)
_CONFIGS, _LOOKUP = "vllm.config", "EAGLE_PATCH_LOOKUP"
_OFF = "0", "false", "no", "off"


def setting() -> bool | None:
    """True if the variable switches the patches on, False for any other value, None if unset."""
    value = _value()
    return value in ("auto", "1", "true", "yes", "on") if value else None


def is_auto() -> bool:
    return _value() == "auto"


def _value() -> str:
    return os.environ.get(VARIABLE, "").strip().lower()


def activate_if_requested() -> None:
    if setting() and WATCHER.fault is None:
        _or_carry_on(lambda: __import__("eagle_patch").activate())


def plugin() -> None:
    """The ``vllm.general_plugins`` entry point: unlike start-up code, it may raise."""
    if setting() is False and _value() not in _OFF:
        value = os.environ[VARIABLE]
        raise ValueError(f"{VARIABLE}={value!r} is neither on nor off. Set it to auto, 1 or 0.")
    if not setting() and os.environ.get(_LOOKUP, "").strip().lower() not in ("", *_OFF):
        import logging

        logging.getLogger("vllm.eagle_patch").warning(
            "%s has no effect, because eagle-patch is off. Set %s=1 too.", _LOOKUP, VARIABLE
        )
    activate_if_requested()


def _or_carry_on(action: "Callable[[], object]") -> None:
    """A fault of ours must not keep vLLM from starting, unless it is to speculate."""
    try:
        action()
    except Exception as error:
        import logging

        WATCHER.give_up(repr(error))
        logging.getLogger("vllm.eagle_patch").warning(
            "eagle-patch cannot start, so vLLM runs without its patches, and cannot speculate: %r. "
            "`eagle-patch status` shows where it fails.",
            error,
        )


def _refuse_speculation() -> None:
    """It needs none of the package, since any part of that may be what is broken."""
    config = getattr(sys.modules.get(_CONFIGS), "SpeculativeConfig", None)
    if config is None or hasattr(original := config.__post_init__, "refuses"):
        return

    def post_init(*args: "Any") -> "Any":
        if WATCHER.fault is None or setting() is False:
            return original(*args)
        error: Any = getattr(sys.modules.get("eagle_patch"), "EaglePatchError", RuntimeError)(
            f"eagle-patch is switched on but cannot start: {WATCHER.fault}. Speculation without "
            "its patches could give wrong answers. Install it again, or set EAGLE_PATCH=0 to run "
            "vLLM as it is."
        )
        error.code = "cannot-start"
        raise error

    vars(post_init)["refuses"], config.__post_init__ = True, post_init


class _Watcher:
    """Loads the patches as vLLM starts to load, and tells them when their modules have run.

    Python calls ``find_spec`` under its global import lock, where importing anything could
    deadlock with another thread. So that only wraps the module's loader, which does the work.
    """

    def __init__(self) -> None:
        self.active = False
        #: None until the patches are loaded.
        self.registry: Registry | None = None
        #: Why they cannot be, if so.
        self.fault: str | None = None
        self._finding: set[str] = set()

    def start(self) -> None:
        self.active = True
        self._watch_imports()
        if "vllm" in sys.modules:
            _or_carry_on(self.load_patches)

    def give_up(self, fault: str) -> None:
        self.stop()
        self.fault = fault
        self._watch_imports()
        _refuse_speculation()

    def _watch_imports(self) -> None:
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def stop(self) -> None:
        self.active, self.fault = False, None
        # A new list, because another thread may be going through this one.
        sys.meta_path = [finder for finder in sys.meta_path if finder is not self]
        if self.registry:
            self.registry.deactivate()

    def load_patches(self) -> None:
        if self.active and setting() is False:  # the program has changed it since
            self.stop()
        if self.active:
            self.loaded_registry().activate(still_wanted=lambda: self.active)
            self.fault = None

    def loaded_registry(self) -> "Registry":
        from eagle_patch.runtime.process import REGISTRY

        self.registry = self.registry or REGISTRY
        return self.registry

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
        if WATCHER.fault:
            _refuse_speculation()
        elif registry := WATCHER.registry:
            _or_carry_on(lambda: registry.refresh(just_loaded=module.__name__))


WATCHER = _Watcher()
