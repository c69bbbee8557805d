"""EAGLE speculative decoding for the vLLM release you already have. Importing this activates it.

This runs at interpreter start-up, so it imports nothing of weight until vLLM is imported.
"""

import os
import sys

import _eagle_patch_boot

TYPE_CHECKING = False  # importing `typing` would cost more than all the rest
if TYPE_CHECKING:
    from eagle_patch.patching.registry import PatchStatus, Registry

__version__ = "0.1.0"
__all__ = ["EaglePatchError", "activate", "deactivate", "status"]


class EaglePatchError(RuntimeError):
    """A launch cannot work. The message names the cause and the way out."""


def activate() -> None:
    """Patch vLLM, now or when it is imported, here and in child processes.

    Does nothing if the patches are already active, or if ``EAGLE_PATCH=0``.
    """
    if _eagle_patch_boot.setting() is False:
        return
    os.environ[_eagle_patch_boot.VARIABLE] = "1"
    _trigger.active = True
    if _trigger not in sys.meta_path:
        sys.meta_path.insert(0, _trigger)
    if "vllm" in sys.modules:
        _trigger.fire()


def deactivate() -> None:
    """Remove the patches. Engines that are already running keep what they were built with."""
    if _eagle_patch_boot.setting():
        del os.environ[_eagle_patch_boot.VARIABLE]
    _trigger.active = False
    if _trigger in sys.meta_path:
        sys.meta_path.remove(_trigger)
    if _trigger.fired:
        _trigger.fired = False
        _registry().deactivate()


def status() -> "list[PatchStatus]":
    """Each patch's ``name``, what it ``gives``, its ``state`` and the ``reason`` for that."""
    _trigger.fire()
    if _eagle_patch_boot.setting() is False:
        return _registry().status(inactive_because="EAGLE_PATCH=0")
    return _registry().status(inactive_because="deactivate() was called")


def _registry() -> "Registry":
    from eagle_patch.patches.catalogue import REGISTRY

    return REGISTRY


class _Trigger:
    """An import hook that finds nothing, and loads the patches when vLLM starts to load."""

    active = False
    fired = False

    def find_spec(self, fullname: str, path: object, target: object = None) -> None:
        # Not on "vllm" itself, which programs look up only to learn whether it is installed.
        if fullname.startswith("vllm."):
            self.fire()

    def fire(self) -> None:
        if self.active:
            self.fired = True
            _registry().activate()


_trigger = _Trigger()
activate()
