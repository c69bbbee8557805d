"""Finds vLLM's names, which move between releases."""

import importlib
import importlib.util
from typing import Any


def has_module(name: str) -> bool:
    try:
        return importlib.util.find_spec(name) is not None
    except ModuleNotFoundError:  # its parent package is missing too
        return False


def find(name: str, *modules: str) -> Any:
    """``name`` from the first of ``modules`` that this release has it in."""
    for module in filter(has_module, modules):
        if found := getattr(importlib.import_module(module), name, None):
            return found
    raise ImportError(f"this vLLM has no {name} in any of: {', '.join(modules)}")
