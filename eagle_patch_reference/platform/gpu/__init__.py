"""vLLM's own attention backends, chosen as on an NVIDIA GPU. Their kernels are stand-ins."""

import os

VARIABLE = "EAGLE_PATCH_REFERENCE_GPU"
#: The major compute capability of each generation.
_GENERATIONS = {"ampere": 8, "hopper": 9, "blackwell": 10}


def capability() -> int | None:
    """None unless the variable asks for a GPU's attention."""
    name = os.environ.get(VARIABLE, "").strip().lower()
    if name and name not in _GENERATIONS:
        raise ValueError(f"{VARIABLE}={name!r} is not one of: {', '.join(_GENERATIONS)}.")
    return _GENERATIONS.get(name)
