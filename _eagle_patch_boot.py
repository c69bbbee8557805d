"""Reads ``EAGLE_PATCH`` for the start-up hook and vLLM's plugin loader.

This stands outside the package because importing ``eagle_patch`` activates it, and vLLM imports
every installed plugin whether or not it is wanted.
"""

import os

VARIABLE = "EAGLE_PATCH"


def setting() -> bool | None:
    """True if the variable asks for the shim, False if it forbids it, None if it says neither."""
    value = os.environ.get(VARIABLE, "").strip().lower()
    if value in ("1", "true", "yes", "on"):
        return True
    if value in ("0", "false", "no", "off"):
        return False
    return None


def activate_if_requested() -> None:
    if setting():
        import eagle_patch

        eagle_patch.activate()


def plugin() -> None:
    """The ``vllm.general_plugins`` entry point: unlike start-up code, it can fail loudly."""
    value = os.environ.get(VARIABLE, "")
    if value.strip() and setting() is None:
        raise ValueError(f"{VARIABLE}={value!r} is neither on nor off. Set it to 1 or 0.")
    activate_if_requested()
