"""The vLLM under test."""

from packaging.version import Version

from eagle_patch import matrix
from eagle_patch.core.install import Install

INSTALL = Install.find()


def before(version):
    return INSTALL.release < Version(version)


def within(since, until):
    return before(until) and not before(since)


def row_name():
    """In the matrix, unless a vendor's package is installed."""
    return f"{'cpu-' * INSTALL.is_for_cpu}{INSTALL.release}"


def cell(capability):
    return matrix.load()[str(INSTALL.release)].capabilities[capability]


#: The model runners that the release has, and the setting that picks each.
RUNNERS = {
    **({"v1": {"VLLM_USE_V2_MODEL_RUNNER": "0"}} if before("0.34.0") else {}),
    **({} if before("0.12.0") else {"v2": {"VLLM_USE_V2_MODEL_RUNNER": "1"}}),
}
#: The one that has pipeline stages.
STAGED_RUNNER = RUNNERS["v1" if before("0.30.0") else "v2"]
#: Whose graphs are replayed in a default launch. At first, the drafter never asks for any.
REPLAYED = {
    model for model, since in (("target", "0.10.1"), ("draft", "0.11.1")) if not before(since)
}


#: vLLM winds a seed back after each chunk of a prompt, which it cannot do on a CPU, with or without
#: a draft. From this release on, a launch that speculates does not need it to.
CAN_CHUNK_WITH_A_SEED = not before("0.11.1")
