"""What happens to a head's folder on its way to a user. Each change is made in place."""

import json

import torch
from safetensors.torch import save_file

from support.checkpoints import read

LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12345\n"
_WEIGHTS = "model.safetensors"


def _config(**changes):
    def change(folder):
        (folder / "config.json").write_text(json.dumps(read(folder)[0] | changes))

    return change


def _tensors(edit):
    def change(folder):
        tensors = {name: tensor.clone() for name, tensor in read(folder)[1].items()}
        edit(tensors)
        save_file(tensors, folder / _WEIGHTS)

    return change


def _fuse(tensors):
    for where, fused, parts in (("self_attn", "qkv", "qkv"), ("mlp", "gate_up", ("gate", "up"))):
        rows = [tensors.pop(f"layers.0.{where}.{part}_proj.weight") for part in parts]
        tensors[f"layers.0.{where}.{fused}_proj.weight"] = torch.cat(rows)


def _added(name, *shape):
    return _tensors(lambda tensors: tensors.update({name: torch.zeros(shape)}))


def _file(name, data):
    return lambda folder: (folder / name).write_bytes(data)


def _take_tensors(folder):
    tensors = {name: tensor.clone() for name, tensor in read(folder)[1].items()}
    (folder / _WEIGHTS).unlink()
    return tensors


def _shard(folder):
    tensors = _take_tensors(folder)
    files = {name: f"part-{i % 2}.safetensors" for i, name in enumerate(tensors)}
    for file in set(files.values()):
        save_file({k: v for k, v in tensors.items() if files[k] == file}, folder / file)
    (folder / f"{_WEIGHTS}.index.json").write_text(json.dumps({"weight_map": files}))


def _pickle(name, **options):
    return lambda folder: torch.save(_take_tensors(folder), folder / name, **options)


def _cut(folder):
    (folder / _WEIGHTS).write_bytes((folder / _WEIGHTS).read_bytes()[:5000])


#: Any of these can be made together.
CONTENTS = {
    "fused projections": _tensors(_fuse),
    "a rotary buffer": _added("layers.0.self_attn.rotary_emb.inv_freq", 16),
    "a zero bias on fc": _added("fc.bias", 128),
    "a padded vocabulary": _config(vocab_size=544),
    "null values": _config(target_hidden_size=None, head_dim=None, rope_scaling=None),
    "another target's ids": _config(eagle_config={"eagle_aux_hidden_state_layer_ids": [1, 29, 57]}),
    "a file from macOS": _file(f"._{_WEIGHTS}", b"\0\5\26\7\0\2\0\0Mac OS X" + bytes(4080)),
    "the trainer's files": _file("training_args.bin", b"not tensors"),
}
#: One of these comes last.
ENDINGS = {
    "as it is": lambda folder: None,
    "shards": _shard,
    "a .bin file": _pickle("pytorch_model.bin"),
    "a .pt file in the old format": _pickle("model.pt", _use_new_zipfile_serialization=False),
    "an LFS pointer": _file(_WEIGHTS, LFS_POINTER),
    "a cut download": _cut,
    # With a smaller one, stock vLLM may load a part of each tensor and say nothing.
    "an edited size": _config(intermediate_size=96),
    "another width": _config(target_hidden_size=64),
}
