"""Block heads, mostly on the releases that have no drafter for them."""

from . import causality, config, drafting

PATCHES = config.PATCH, drafting.PATCH, causality.PATCH
