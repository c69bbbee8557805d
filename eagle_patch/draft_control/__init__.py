"""A draft length that follows the load, and lookup: the policies and the patches."""

from eagle_patch.draft_control import no_head, record

#: An empty drafter is given its orders like any other.
PATCHES = no_head.PATCH, record.PATCH, record.ON_PROPOSER
