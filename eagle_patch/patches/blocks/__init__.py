"""Block heads on the releases that have no drafter for them. The model is in ``heads/models``."""

from . import config, drafting

PATCHES = config.PATCH, drafting.PATCH
