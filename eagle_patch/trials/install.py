"""What a bug report needs to know of this install."""

import os
import platform
import re
import sys
from dataclasses import asdict
from typing import Any

import importlib_metadata

import eagle_patch
from eagle_patch import matrix
from eagle_patch.patches.catalogue import REGISTRY

_PACKAGES = ("torch", "transformers", "triton", "wrapt")
_SETTING = re.compile(r"(VLLM_|EAGLE_PATCH)(?!.*(KEY|TOKEN$|SECRET|PASSWORD|IP$|HOST|URL))")


def describe_patches() -> dict[str, Any]:
    """This imports vLLM, so that no patch is left waiting."""
    eagle_patch.activate()
    eagle_patch.status()  # loads the patches, unless EAGLE_PATCH=0
    REGISTRY.load(REGISTRY.patches)
    install = REGISTRY.install
    return {
        "eagle_patch": eagle_patch.__version__,
        "vllm": install.version if install.root else None,
        "tested": matrix.was_tested(install),
        "kernel": _kernel() if "vllm.platforms" in sys.modules else None,
        "patches": [asdict(patch) for patch in eagle_patch.status()],
    }


def describe_environment() -> dict[str, Any]:
    """Without the variables that may hold a secret or an address."""
    plugins = importlib_metadata.entry_points(group="vllm.platform_plugins")
    found = [d for name in _PACKAGES for d in importlib_metadata.distributions(name=name)]
    found += [plugin.dist for plugin in plugins if plugin.dist]
    return {
        "python": platform.python_version(),
        "system": platform.platform(),
        "packages": {distribution.name: distribution.version for distribution in found},
        "variables": {k: v for k, v in sorted(os.environ.items()) if _SETTING.match(k)},
    }


def _kernel() -> str:
    from vllm.platforms import current_platform

    from eagle_patch.ops import live_kernel

    try:
        return live_kernel(current_platform.device_type or "cpu")
    except (AssertionError, RuntimeError):  # torch cannot reach the device from here
        return "portable"
