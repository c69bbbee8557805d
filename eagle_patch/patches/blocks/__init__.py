"""Block heads, mostly on the releases that have no drafter for them."""

from . import config, drafting, misreadings

PATCHES = config.PATCH, drafting.PATCH, *misreadings.PATCHES
