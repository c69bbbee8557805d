"""This process's registry. It stands apart because some patches ask it about the others."""

from eagle_patch.patching.install import Install
from eagle_patch.patching.registry import Registry

#: ``catalogue`` fills it.
REGISTRY = Registry((), Install.find())
