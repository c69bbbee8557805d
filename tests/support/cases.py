"""Every capability, in the matrix's order."""

import importlib

from support.capabilities import CAPABILITIES

__all__ = ["CAPABILITIES"]

for kind in ("target", "family", "runner", "parallel", "draft", "backend", "block", "graph"):
    importlib.import_module(f"support.{kind}_cases")
