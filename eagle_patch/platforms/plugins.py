"""The installed packages that give vLLM a platform, known to us or not."""

import os
from typing import NamedTuple

import importlib_metadata

_GROUP = "vllm.platform_plugins"


class Plugin(NamedTuple):
    #: Its distribution's.
    name: str
    version: str

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


def installed_plugin(name: str) -> Plugin | None:
    """None also if ``VLLM_PLUGINS`` leaves it out. This imports nothing."""
    allowed = os.environ.get("VLLM_PLUGINS")
    for found in importlib_metadata.distributions(name=name):
        entries = found.entry_points.select(group=_GROUP).names
        if allowed is None or entries.intersection(allowed.split(",")):
            return Plugin(name, found.version)
    return None


def active_plugin() -> Plugin | None:
    """The one whose platform vLLM has chosen. None for vLLM's own, and for the reference one."""
    from vllm.platforms import current_platform

    package = type(current_platform).__module__.partition(".")[0]
    if package in ("vllm", "eagle_patch_reference"):
        return None
    for entry in importlib_metadata.entry_points(group=_GROUP):
        if entry.dist and entry.module.partition(".")[0] == package:
            return Plugin(entry.dist.name.replace("_", "-"), entry.dist.version)
    return None
