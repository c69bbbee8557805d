"""The weights that training starts from, and those that it saves."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load
from torch import Tensor

from eagle_patch.checkpoints.checkpoint import Head, canonical_name
from eagle_patch.checkpoints.files import CheckpointError, locate
from eagle_patch.checkpoints.layer_tensors import EXPORT_AGAIN, FUSED
from eagle_patch.checkpoints.tensors import weight_files
from eagle_patch.training import vocabulary
from eagle_patch.training.model import HeadModel
from eagle_patch.training.shards import Batch, write_tensors
from eagle_patch.training.storage import failing_clearly, whole

_FUSED = FUSED | {"fused_qkv_a_proj": ("q_a_proj", "kv_a_proj_with_mqa")}


def _size(rows: Tensor) -> Tensor:
    """Of each column."""
    size = rows.float().square().mean(0).sqrt()
    return size.clamp(min=1e-2 * size.median())


@torch.no_grad()
def new(head: Head, counts: Tensor, lm_head: Tensor, sample: Batch) -> HeadModel:
    """It keeps the target's ``lm_head``, so that it has only to guess the target's final state."""
    model = HeadModel(head, vocabulary.new(counts))
    model.lm_head.weight.requires_grad_(False).copy_(lm_head[model.vocabulary])
    model.input_scale /= _size(sample.aux[sample.starts])
    model.norm.weight.copy_(_size(sample.final[sample.starts]))
    # The newest token reaches the head only through attention, so start by attending to it.
    attention = model.layers[0].self_attn
    keys = attention.k_proj.weight.mul_(2).unflatten(0, (head.kv_heads, -1))
    attention.q_proj.weight.copy_(keys.repeat_interleave(head.heads // len(keys), 0).flatten(0, 1))
    return model


@torch.no_grad()
def adapted(head: Head, location: str, counts: Tensor, lm_head: Tensor, sample: Batch) -> HeadModel:
    tensors = read(location)
    rows = tensors.pop("lm_head.weight", lm_head).float()
    tokens = torch.arange(len(rows)) + tensors.get("d2t", 0)
    rows, tokens = rows[tokens < len(counts)], tokens[tokens < len(counts)]
    model = HeadModel(head, vocabulary.extended(tokens, counts))

    output, targets = model.lm_head.weight.zero_(), lm_head[tokens].float()
    if rows.shape == targets.shape:  # added tokens start as the target's, at the head's scale
        output.copy_(lm_head[model.vocabulary] * (rows.norm() / targets.norm()))
        output.requires_grad_(bool((rows - targets).norm() > 0.01 * targets.norm()))
    output[torch.searchsorted(model.vocabulary, tokens)] = rows
    _load(model, tensors | {"lm_head.weight": output}, location)

    if model.fc:  # the same function, with weights of the size that the learning rate is for
        inputs = model.inputs_of_fc(sample.aux[sample.starts])
        model.input_scale.copy_(model.fc(inputs).std() / _size(inputs))
        model.fc.weight /= model.input_scale
    return model


def read(location: str) -> dict[str, Tensor]:
    files = locate(location)
    tensors: dict[str, Tensor] = {}
    for name in weight_files(files):
        with files.open(name) as file:
            is_pickled = not name.endswith(".safetensors")
            tensors |= (
                torch.load(file, "cpu", weights_only=True) if is_pickled else load(file.read())
            )
    return {canonical_name(name): tensor for name, tensor in tensors.items()}


def _load(model: HeadModel, tensors: dict[str, Tensor], location: str) -> None:
    """Tensors that vLLM's own model has no place for are left out. A missing norm is of ones."""
    own = model.state_dict()
    for name in list(tensors):
        for fused, parts in _FUSED.items():
            if f".{fused}." in name:
                names = [name.replace(fused, part) for part in parts]
                pieces = tensors[name].split([len(own[x]) for x in names])
                tensors.update(zip(names, pieces, strict=True))
    for name, weight in own.items():
        if name in tensors and tensors[name].shape == weight.shape:
            weight.copy_(tensors[name])
        elif name in tensors or weight.ndim > 1:
            raise CheckpointError(
                f"{location} has no {name} of {list(weight.shape)}. {EXPORT_AGAIN}"
            )


def save(
    model: HeadModel,
    config: Mapping[str, Any],
    folder: Path,
    dtype: torch.dtype,
    embedding: Tensor | None = None,
) -> None:
    """Without an ``embedding``, a launch gives it the target's."""
    tensors = model.state_dict()
    if model.fc:
        tensors["fc.weight"] = tensors["fc.weight"] * model.input_scale
    if embedding is not None:
        tensors["embed_tokens.weight"] = embedding
    tensors = {name: tensor.to("cpu", dtype) for name, tensor in tensors.items()}
    tokens, everything = model.vocabulary.cpu(), torch.arange(model.head.vocab_size)
    if len(tokens) < len(everything):
        tensors |= {
            "d2t": tokens - everything[: len(tokens)],
            "t2d": torch.isin(everything, tokens),
        }
    with failing_clearly(folder):
        folder.mkdir(exist_ok=True)
    write_tensors(folder / "model.safetensors", tensors)
    with whole(folder / "config.json") as file:
        file.write(json.dumps(config, indent=2).encode())
