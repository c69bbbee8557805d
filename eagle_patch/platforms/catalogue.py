"""Which adapter this environment gets. It goes by the vendor's code, never by its version."""

import functools
import importlib.util
from dataclasses import replace
from pathlib import Path

from eagle_patch.backends import unreachable_phases
from eagle_patch.core import Install
from eagle_patch.core.patch import hooks_in
from eagle_patch.core.sources import Sources
from eagle_patch.core.symbols import Symbols
from eagle_patch.launch import Patch
from eagle_patch.platforms.adapter import Adapter
from eagle_patch.platforms.plugins import Plugin, installed_plugin

#: Each has ``adapt``, and is imported only beside its vendor's package.
MODULES = {"vllm-ascend": f"{__package__}.ascend", "vllm-kunlun": f"{__package__}.kunlun"}
PACKAGES = tuple(name.replace("-", "_") for name in MODULES)


@functools.cache
def installed_vendor() -> Plugin | None:
    return next(filter(None, map(installed_plugin, MODULES)), None)


def adapter_for(sources: Sources) -> Adapter | None:
    """None for code of an unknown shape."""
    module = importlib.import_module(MODULES[sources.package.replace("_", "-")])
    adapter: Adapter | None = module.adapt(Symbols(sources))
    return adapter


def faults_in(sources: Sources) -> dict[str, str]:
    """For each patch of its adapter, what it attaches to and the vendor's files lack."""
    if not (adapter := adapter_for(sources)):
        return {"adapter": "its proposer has none of the known shapes"}
    code, faults = Symbols(sources), {}
    for patch in adapter.patches:
        own = (hook for hook in hooks_in(patch.hooks) if hook.where not in adapter.inherited)
        faults[patch.name] = "; ".join(filter(None, (hook.fault_in_files(code) for hook in own)))
    return faults


@functools.cache
def installed_adapter() -> Adapter | None:
    vendor = installed_vendor()
    spec = importlib.util.find_spec(vendor.name.replace("-", "_")) if vendor else None
    return (
        adapter_for(Sources.installed(Path(spec.origin).parent)) if spec and spec.origin else None
    )


def adapted(patches: tuple[Patch, ...], install: Install) -> tuple[tuple[Patch, ...], Install]:
    """With the CPU build's and the installed vendor's patches, and what that vendor bypasses."""
    if install.is_for_cpu:
        patches += importlib.import_module(f"{__package__}.cpu").PATCHES
    if not (adapter := installed_adapter()):
        return patches, install
    unreachable_phases.OF_THE_VENDOR[:] = adapter.backend_limits
    install = replace(install, plugin=str(installed_vendor()), bypassed=adapter.bypasses)
    return patches + adapter.patches, install
