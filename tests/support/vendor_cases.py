"""The capabilities that a vendor's row of the matrix has."""

import re
from dataclasses import replace

from support import vendor
from support.cases import CAPABILITIES

#: These ask for one of vLLM's runners, attention backends or CUDA kernels, or for our platform.
_NOT_THEIRS = re.compile(
    r"graphs-|v\d-runner|deepseek-v32|backend-|mla-(forced|packed)|quantised-t"
)


def _with_graphs(name, mode):
    return replace(CAPABILITIES[f"graphs-{name}"], options=vendor.with_graphs(mode))


CASES = {name: case for name, case in CAPABILITIES.items() if not _NOT_THEIRS.match(name)}
for name in ("eagle3-deepseek-v3", "eagle1-qwen2"):
    CASES[f"graphs-{name}"] = _with_graphs(name, "PIECEWISE")
    if vendor.NAME == "ascend":
        CASES[f"full-graphs-{name}"] = _with_graphs(name, "FULL_DECODE_ONLY")
