"""EAGLE speculative decoding for the vLLM release you already have. Importing this activates it.

This runs at interpreter start-up, so it imports nothing of weight until vLLM is imported.
"""

import os

import _eagle_patch_boot as _boot

TYPE_CHECKING = False  # importing `typing` would cost more than all the rest
if TYPE_CHECKING:
    from eagle_patch.core.registry import PatchStatus

__all__ = ["EaglePatchError", "activate", "deactivate", "status"]


class EaglePatchError(RuntimeError):
    """A launch cannot work. The message names the cause and the way out."""

    #: The kind of fault, for programs. The message's wording may change, and this does not.
    code = "bad-input"

    def __init__(self, *args: object, code: str | None = None) -> None:
        from eagle_patch.text import printable

        super().__init__(*(printable(x) if isinstance(x, str) else x for x in args))
        self.code = code or self.code


def activate() -> None:
    """Patch vLLM, now or when it is imported, here and in child processes.

    Does nothing if the patches are already active, or if ``EAGLE_PATCH`` is set and not on.
    """
    if _boot.setting() is not False:
        os.environ[_boot.VARIABLE] = "auto" if _boot.is_auto() else "1"
        _boot.WATCHER.start()


def deactivate() -> None:
    """Remove the patches. Engines that are already running keep what they were built with."""
    if _boot.setting():
        os.environ.pop(_boot.VARIABLE, None)
    _boot.WATCHER.stop()


def status() -> "list[PatchStatus]":
    """Each patch's ``name``, what it ``gives``, its ``state`` and the ``reason`` for that."""
    if not (registry := _boot.WATCHER.loaded_registry()).is_active:
        _boot.WATCHER.load_patches()
    is_off = _boot.setting() is False
    why = f"{_boot.VARIABLE}={os.environ[_boot.VARIABLE]}" if is_off else "deactivate() was called"
    return registry.status(inactive_because=_boot.WATCHER.fault or why)


def __getattr__(name: str) -> str:
    """``__version__`` is the install's, which takes too long to look up at start-up."""
    if name != "__version__":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    import importlib_metadata

    versions = (found.version for found in importlib_metadata.distributions(name="eagle-patch"))
    return str(globals().setdefault(name, next(versions, "unknown")))


activate()
