"""EAGLE speculative decoding for the vLLM release you already have. Importing this activates it.

This runs at interpreter start-up, so it imports nothing of weight until vLLM is imported.
"""

import os

import _eagle_patch_boot as _boot

TYPE_CHECKING = False  # importing `typing` would cost more than all the rest
if TYPE_CHECKING:
    from eagle_patch.patching.registry import PatchStatus

__version__ = "0.2.0"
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
        os.environ[_boot.VARIABLE] = "1"
        _boot.WATCHER.start()


def deactivate() -> None:
    """Remove the patches. Engines that are already running keep what they were built with."""
    if _boot.setting():
        os.environ.pop(_boot.VARIABLE, None)
    _boot.WATCHER.stop()


def status() -> "list[PatchStatus]":
    """Each patch's ``name``, what it ``gives``, its ``state`` and the ``reason`` for that."""
    from eagle_patch.runtime.process import REGISTRY

    if not REGISTRY.is_active:
        _boot.WATCHER.load_patches()
    is_off = _boot.setting() is False
    why = f"{_boot.VARIABLE}={os.environ[_boot.VARIABLE]}" if is_off else "deactivate() was called"
    return (_boot.WATCHER.registry or REGISTRY).status(inactive_because=why)


activate()
