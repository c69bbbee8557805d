"""Loads a library of compiled kernels."""

import ctypes
from collections.abc import Iterator
from pathlib import Path

import importlib_metadata

#: As ``kAbi`` in csrc/abi.h.
ABI = 2
#: What it takes to build each library.
_NEEDS = {
    "prepare-cpu": "a C++ compiler",
    "prepare-cuda": "nvcc",
    "linear-x86": "a C++ compiler for x86-64 that has OpenMP",
}


def load(name: str, kind: type[ctypes.CDLL] = ctypes.PyDLL) -> ctypes.CDLL:
    """Raises OSError if there is none that fits.

    A ``PyDLL`` keeps the GIL, whose release would cost a small kernel more than its work.
    """
    if (path := next(filter(Path.exists, _places(f"{name}.so")), None)) is None:
        raise OSError(f"eagle-patch was installed without {_NEEDS[name]}, or that failed")
    library = kind(str(path))
    if not hasattr(library, "eagle_patch_abi") or library.eagle_patch_abi() != ABI:
        raise OSError(f"{path} is from another version of eagle-patch")
    return library


def _places(name: str) -> Iterator[Path]:
    yield Path(__file__).with_name(name)
    # An editable install keeps what it built apart from the source.
    for distribution in importlib_metadata.distributions(name="eagle-patch"):
        yield Path(str(distribution.locate_file(f"eagle_patch_ops/{name}")))
