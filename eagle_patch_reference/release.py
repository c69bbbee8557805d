"""How old the installed vLLM is, by its files. A clone without tags calls itself 0.1.dev1."""

import importlib.util
from pathlib import Path

#: For each release that makes a difference here, a file that vLLM has had ever since.
_NEW_FILES = {
    "0.10.1": "config/cache.py",
    "0.11.0": "config/model.py",
    "0.11.1": "config/vllm.py",
    "0.12.0": "v1/worker/gpu/states.py",
    "0.15.0": "renderers/hf.py",
    "0.21.0": "v1/worker/gpu/shutdown.py",
}


def is_before(release: str) -> bool:
    """It does not import vLLM."""
    spec = importlib.util.find_spec("vllm")
    return not Path(str(spec and spec.origin)).parent.joinpath(_NEW_FILES[release]).exists()
