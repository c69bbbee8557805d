"""A draft length that follows the load, and lookup beside the head: the policies and the patch."""

from eagle_patch.draft_control.record import PATCH

PATCHES = (PATCH,)
