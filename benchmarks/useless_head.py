"""Copies a head with its lm_head reversed, so that it costs the same and is never accepted.

Arguments: HEAD COPY.
"""

import shutil
import sys
from pathlib import Path

from safetensors.torch import load_file, save_file


def main(head: Path, copy: Path) -> None:
    shutil.copytree(head, copy, dirs_exist_ok=True)
    tensors = load_file(head / "model.safetensors")
    tensors["lm_head.weight"] = tensors["lm_head.weight"].flip(0)
    save_file(tensors, copy / "model.safetensors")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
