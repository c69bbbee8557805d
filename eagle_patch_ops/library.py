"""Loads a compiled kernel."""

import ctypes
from collections.abc import Callable, Iterator
from pathlib import Path

import importlib_metadata

#: As ``kAbi`` in csrc/prepare.h.
ABI = 1


def load(device: str) -> Callable[..., int]:
    """The ``"cpu"`` or ``"cuda"`` entry point. Raises OSError if there is none that fits."""
    if (path := next(filter(Path.exists, _places(f"prepare-{device}.so")), None)) is None:
        compiler = "nvcc" if device == "cuda" else "a C++ compiler"
        raise OSError(f"eagle-patch was installed without {compiler}")
    # PyDLL keeps the GIL, whose release would cost more than the work.
    library = ctypes.PyDLL(str(path))
    if not hasattr(library, "eagle_patch_abi") or library.eagle_patch_abi() != ABI:
        raise OSError(f"{path} is from another version of eagle-patch")
    return library.eagle_patch_prepare


def _places(name: str) -> Iterator[Path]:
    yield Path(__file__).with_name(name)
    # An editable install keeps what it built apart from the source.
    for distribution in importlib_metadata.distributions(name="eagle-patch"):
        yield Path(str(distribution.locate_file(f"eagle_patch_ops/{name}")))
