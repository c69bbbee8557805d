"""Rewrites a pair's checkpoints the way that trainers and vendors publish them."""

import json
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import torch
from safetensors.torch import load_file

from eagle_patch_reference.models.heads import save_checkpoint

#: As a value in a change: remove the key.
DROP = object()


def read(folder):
    config = json.loads((folder / "config.json").read_text())
    return config, load_file(folder / "model.safetensors")


def rewritten(folder, config=(), tensors=(), rename=(), pickled=False):
    """A changed copy of the checkpoint in ``folder``."""
    old_config, old_tensors = read(folder)
    new_tensors = _changed(old_tensors, tensors)
    for old, new in dict(rename).items():
        new_tensors = {name.replace(old, new, 1): t for name, t in new_tensors.items()}
    copy = Path(tempfile.mkdtemp(prefix="copy-", dir=folder.parent))
    save_checkpoint(copy, _changed(old_config, config), new_tensors)
    if pickled:
        (copy / "model.safetensors").unlink()
        torch.save(new_tensors, copy / "pytorch_model.bin")
    return copy


def with_draft(pair, **changes):
    return replace(pair, draft=rewritten(pair.draft, **changes))


def with_target(pair, **changes):
    return replace(pair, target=rewritten(pair.target, **changes))


def as_kimi(folder):
    """Kimi-K2 is DeepSeek-V3 under another model type, which its repository's own code declares."""
    names = {"AutoConfig": "configuration_kimi.KimiConfig"}
    copy = rewritten(folder, config={"model_type": "kimi_k2", "auto_map": names})
    shutil.copy(Path(__file__).with_name("configuration_kimi.py"), copy)
    return copy


def _changed(mapping, changes):
    return {key: value for key, value in (mapping | dict(changes)).items() if value is not DROP}
