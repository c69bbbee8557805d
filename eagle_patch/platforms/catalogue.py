"""Which adapter this environment gets. Each goes by its vendor's own version."""

import functools
import importlib
from collections.abc import Iterable
from dataclasses import replace

from packaging.specifiers import SpecifierSet

from eagle_patch.backends import unreachable_phases
from eagle_patch.core import Install
from eagle_patch.launch import Patch
from eagle_patch.platforms.adapter import Adapter
from eagle_patch.platforms.plugins import Plugin, installed_plugin

#: Each has ``ADAPTERS``, and is imported only beside its vendor's package.
MODULES = {"vllm-ascend": f"{__package__}.ascend", "vllm-kunlun": f"{__package__}.kunlun"}


@functools.cache
def installed_vendor() -> Plugin | None:
    return next(filter(None, map(installed_plugin, MODULES)), None)


def adapter_for(vendor: Plugin | None) -> Adapter | None:
    if vendor is None or vendor.name not in MODULES:
        return None
    adapters: Iterable[Adapter] = importlib.import_module(MODULES[vendor.name]).ADAPTERS
    fitting = (x for x in adapters if SpecifierSet(x.versions, True).contains(vendor.version))
    return next(fitting, None)


def adapted(patches: tuple[Patch, ...], install: Install) -> tuple[tuple[Patch, ...], Install]:
    """With the CPU build's and the installed vendor's patches, and what that vendor bypasses."""
    if install.is_for_cpu:
        patches += importlib.import_module(f"{__package__}.cpu").PATCHES
    if not (adapter := adapter_for(vendor := installed_vendor())):
        return patches, install
    unreachable_phases.OF_THE_VENDOR[:] = adapter.backend_limits
    install = replace(install, plugin=str(vendor), bypassed=adapter.bypasses)
    return patches + adapter.patches, install
