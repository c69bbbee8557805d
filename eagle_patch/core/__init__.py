"""Patch records, the gate, and attaching and undoing. Nothing here knows about EAGLE."""

from eagle_patch.core.call import Call
from eagle_patch.core.hooks import Hook, OnInstance, Provide, Wrap, resolve
from eagle_patch.core.install import Install
from eagle_patch.core.overlay import Overlay, swapped
from eagle_patch.core.patch import Gap, Harm, Part, Variant, moved
from eagle_patch.core.seam import Event, Seam
from eagle_patch.core.signs import Contains, Defines, Passes, Says, Shape, Sign

__all__ = [
    "Call", "Contains", "Defines", "Event", "Gap", "Harm", "Hook", "Install", "OnInstance",
    "Overlay", "Part", "Passes", "Provide", "Says", "Seam", "Shape", "Sign", "Variant", "Wrap",
    "moved", "resolve", "swapped",
]  # fmt: skip
