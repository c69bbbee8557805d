"""What tells the user how the head is doing."""

from eagle_patch.metrics import never_accepted, series

PATCHES = never_accepted.PATCH, series.PATCH
