"""Which adapters this environment gets. Each goes by its vendor's own version."""

import importlib_metadata
from packaging.specifiers import SpecifierSet

from eagle_patch.launch.plan import Patch
from eagle_patch.vendors import ascend

#: By distribution: the versions that its adapter was run on, and the adapter.
ADAPTERS = {"vllm-ascend": (SpecifierSet("==0.13.0"), ascend.PATCHES)}


def installed_adapters() -> list[Patch]:
    return [
        patch
        for name, (versions, patches) in ADAPTERS.items()
        if any(x.version in versions for x in importlib_metadata.distributions(name=name))
        for patch in patches
    ]
