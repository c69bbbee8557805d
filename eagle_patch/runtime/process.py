"""Builds this process's registry."""

from eagle_patch.patches.catalogue import CATALOGUE
from eagle_patch.patching.install import Install
from eagle_patch.patching.registry import Registry
from eagle_patch.platforms.catalogue import adapted
from eagle_patch.runtime.guards import Guards

_GUARDS = Guards(lambda: REGISTRY)

PATCHES = (
    _GUARDS.launch_check,
    *CATALOGUE,
    _GUARDS.load_order,
    _GUARDS.worker_check,
    *_GUARDS.reach_checks,
)
REGISTRY: Registry = Registry(adapted(PATCHES, Install.find()), Install.find())
