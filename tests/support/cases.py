"""Every capability, in the matrix's order."""

import importlib

from support.capabilities import CAPABILITIES

__all__ = ["CAPABILITIES"]

for module in ("target_cases", "family_cases", "parallel_cases", "draft_cases", "backend_cases"):
    importlib.import_module(f"support.{module}")
