"""The vLLM under test."""

from packaging.version import Version

from eagle_patch import matrix
from eagle_patch.patching.install import Install

INSTALL = Install.find()


def before(version):
    return INSTALL.release < Version(version)


def cell(capability):
    return matrix.load()[str(INSTALL.release)].capabilities[capability]
