"""The capabilities that a vendor's row of the matrix has."""

import re
from dataclasses import replace

from support import release, vendor
from support.cases import CAPABILITIES

#: These ask for one of vLLM's runners, attention backends or CUDA kernels, or for our platform.
_NOT_THEIRS = re.compile(
    r"graphs-|v\d-runner|deepseek-v32|backend-|mla-(forced|packed)|quantised-t|dflash-"
)


def _add_with_graphs(prefix, name, mode):
    case, options = CAPABILITIES[f"graphs-{name}"], vendor.with_graphs(mode)
    CASES[prefix + case.name] = replace(case, name=prefix + case.name, options=options)


CASES = {name: case for name, case in CAPABILITIES.items() if not _NOT_THEIRS.match(name)}
if not (release.before("0.20.0") or vendor.ON_V2):
    _WHY = "Their own drafter needs Triton, and these versions are tested without it."
    CASES["dflash"] = replace(CASES["dflash"], not_run=_WHY)
for name in ("eagle3-deepseek-v3", "eagle1-qwen2"):
    _add_with_graphs("", name, "PIECEWISE")
    if vendor.NAME == "ascend":
        _add_with_graphs("full-", name, "FULL_DECODE_ONLY")
