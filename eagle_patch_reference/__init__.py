"""A plain-PyTorch vLLM platform and tiny models, for checking speculation without an accelerator.

This is a package of its own because importing ``eagle_patch`` activates the patches, and stock
vLLM has to run here too. It never imports ``eagle_patch``.
"""

import logging
import os
from contextlib import suppress
from importlib.metadata import entry_points

__all__ = ["ENVIRONMENT", "LOCAL_ONLY"]

_SWITCH = "EAGLE_PATCH_REFERENCE"

#: Loopback only, and no usage statistics.
LOCAL_ONLY = {
    "VLLM_HOST_IP": "127.0.0.1",
    "GLOO_SOCKET_IFNAME": "lo",
    "VLLM_NO_USAGE_STATS": "1",
    "DO_NOT_TRACK": "1",
    "RAY_USAGE_STATS_ENABLED": "0",
    # Despite its name, this is what keeps Ray on 127.0.0.1.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}
#: Selects the platform. Triton reads its variable on import, so set these before Python starts.
ENVIRONMENT = LOCAL_ONLY | {
    _SWITCH: "1",
    "TRITON_INTERPRET": "1",
    # With no visible device, vLLM keeps Triton although no driver is active.
    "CUDA_VISIBLE_DEVICES": "",
    "VLLM_DISABLE_SHARED_EXPERTS_STREAM": "1",
}


def select_platform() -> str | None:
    """The ``vllm.platform_plugins`` entry point."""
    if os.environ.get(_SWITCH) != "1":
        return None
    if vendor := _active_vendor():
        logging.getLogger("vllm.eagle_patch").warning(
            "%s=1 is ignored: the platform plugin %r is active.", _SWITCH, vendor
        )
        return None
    return "eagle_patch_reference.platform.platform.ReferencePlatform"


def _active_vendor() -> str | None:
    allowed = os.environ.get("VLLM_PLUGINS")
    for plugin in entry_points(group="vllm.platform_plugins"):
        if plugin.module == __name__ or (allowed and plugin.name not in allowed.split(",")):
            continue
        with suppress(Exception):  # vLLM, too, takes a plugin that raises for an inactive one
            if plugin.load()() is not None:
                return plugin.name
    return None
