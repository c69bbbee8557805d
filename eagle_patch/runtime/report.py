"""What ``status`` shows, and what else a bug report needs to know of this install."""

import platform
import sys
from dataclasses import dataclass

import importlib_metadata

import eagle_patch
from eagle_patch.core.registry import PatchStatus
from eagle_patch.platforms.catalogue import installed_adapter, installed_vendor
from eagle_patch.platforms.plugins import active_plugin
from eagle_patch.runtime.process import REGISTRY

_PACKAGES = ("torch", "transformers", "triton", "wrapt")


@dataclass(frozen=True)
class PluginReport:
    name: str
    version: str
    has_adapter: bool

    def __str__(self) -> str:
        if self.has_adapter:
            return f"The platform is {self.name} {self.version}, which eagle-patch supports."
        return (
            f"The platform is {self.name} {self.version}, which eagle-patch does not know. It may "
            "bypass some of the applied patches. A launch's log lists those that take effect."
        )


@dataclass(frozen=True)
class PatchReport:
    eagle_patch: str
    #: None if it is not installed.
    vllm: str | None
    tested: bool
    #: The next-token op's; None without a platform.
    kernel: str | None
    patches: list[PatchStatus]
    #: The package whose platform vLLM has chosen, if it is a plugin's.
    plugin: PluginReport | None

    @property
    def heading(self) -> str:
        tested = "tested" if self.tested else "not tested"
        found = f"vLLM {self.vllm or '(unknown version)'} ({tested})"
        line = f"eagle-patch {self.eagle_patch} on {'no vLLM' if self.vllm is None else found}"
        return f"{line}\n{self.plugin}" if self.plugin else line


@dataclass(frozen=True)
class Environment:
    python: str
    system: str
    packages: dict[str, str]


def describe_patches() -> PatchReport:
    """This imports vLLM, so that no patch is left waiting."""
    eagle_patch.activate()
    eagle_patch.status()  # which loads the patches
    REGISTRY.load()
    install = REGISTRY.install
    has_platform = "vllm.platforms" in sys.modules
    plugin = active_plugin() if has_platform else None
    return PatchReport(
        eagle_patch.__version__,
        install.version if install.root else None,
        install.was_tested(plugin),
        _kernel() if has_platform else None,
        eagle_patch.status(),
        plugin
        and PluginReport(*plugin, plugin == installed_vendor() and bool(installed_adapter())),
    )


def describe_environment() -> Environment:
    plugins = importlib_metadata.entry_points(group="vllm.platform_plugins")
    found = [d for name in _PACKAGES for d in importlib_metadata.distributions(name=name)]
    found += [plugin.dist for plugin in plugins if plugin.dist]
    # Of a package that is installed twice, Python imports the first.
    return Environment(
        platform.python_version(),
        platform.platform(),
        {distribution.name: distribution.version for distribution in found[::-1]},
    )


def _kernel() -> str:
    from vllm.platforms import current_platform

    from eagle_patch_ops import live_kernel

    try:
        return live_kernel(current_platform.device_type or "cpu")
    except (AssertionError, RuntimeError):  # torch cannot reach the device from here
        return "portable"
