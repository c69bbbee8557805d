"""The phases that a backend cannot be shown on the installed release."""

from packaging.version import Version

import eagle_patch
from eagle_patch.core import Install

#: The first release with the limit, the first without it, and what it is.
_LIMITS = (
    (None, "0.12.0", "on the V1 runner, graph capture is reported as a dummy run."),
    ("0.12.0", "0.17.0", "on the V2 runner, the backend is not called for dummy runs."),
    (
        "0.12.0",
        "0.23.0",
        "on the V2 runner with full graphs, all decode steps replay as one graph, "
        "so the backend is not called between them.",
    ),
    (
        "0.20.0",
        None,
        "on the V2 runner with full graphs, the first pass is captured with the target's metadata.",
    ),
    (
        "0.28.0",
        None,
        "on the V2 runner with full graphs and a builder that updates its metadata in place, "
        "all decode steps replay as one graph, so the backend is not called for them.",
    ),
)
#: Those of the installed vendor's package, which its adapter puts here.
OF_THE_VENDOR: list[str] = []


def limitations() -> list[str]:
    """The steps that a backend will not see here. Each is logged once, when one is first used."""
    release = Install.find().release
    eagle_patch.status()  # which loads the adapter
    return OF_THE_VENDOR + [
        text
        for since, until, text in _LIMITS
        if release is None or (Version(since or "0") <= release < Version(until or "9999"))
    ]


def has_v2_runner() -> bool:
    return Install.find().code.has_module("vllm.v1.worker.gpu.model_runner")
