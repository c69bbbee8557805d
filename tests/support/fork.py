"""A copy of the installed vLLM with one file edited, as in a vendor's fork."""

import os
import shutil

from support.release import INSTALL

LOADER = "model_executor/model_loader/base_loader.py"


def edited(folder, path, old, new):
    """Returns a folder to put on ``PYTHONPATH``. All the other files are links."""
    if not (folder / "vllm").exists():
        shutil.copytree(INSTALL.root, folder / "vllm", copy_function=os.symlink)
    file = folder / "vllm" / path
    text = file.read_text()
    assert old in text
    file.unlink()
    for cached in file.parent.glob(f"__pycache__/{file.stem}.*"):
        cached.unlink()
    file.write_text(text.replace(old, new))
    return folder
