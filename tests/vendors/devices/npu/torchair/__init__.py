"""Ascend's graph compiler. vllm-ascend imports and patches it even where it does not use it."""

import importlib

from any_device import missing

for _name in ("fx_summary", "npu_fx_compiler", "core._concrete_graph"):
    importlib.import_module(f"{__name__}.{_name}")
__getattr__ = missing(__name__)
