"""Pairs for the methods that have no head of their own. Their drafts have no oracle."""

from dataclasses import replace

import torch

from support.checkpoints import read, with_target
from support.target_cases import keyed

NGRAM = {"method": "ngram", "model": None, "prompt_lookup_max": 2, "prompt_lookup_min": 1}


def with_mtp_layer(workshop, pair=None):
    """The target gets a copy of its last layer as that. It is not fitted, so it has no counts."""
    pair = pair or keyed(workshop, "deepseek_v3")
    config, tensors = read(pair.target)
    width, count = config["hidden_size"], config["num_hidden_layers"]
    last = f"model.layers.{count - 1}."
    layer = {k.removeprefix(last): v for k, v in tensors.items() if k.startswith(last)}
    layer |= {f"{x}.weight": torch.ones(width) for x in ("enorm", "hnorm", "shared_head.norm")}
    layer["eh_proj.weight"] = torch.eye(width, 2 * width)
    layer["shared_head.head.weight"] = tensors["lm_head.weight"]
    layer["embed_tokens.weight"] = tensors["model.embed_tokens.weight"]
    added = {f"model.layers.{count}.{name}": tensor.clone() for name, tensor in layer.items()}
    pair = with_target(pair, config={"num_nextn_predict_layers": 1}, tensors=added)
    return replace(pair, draft=pair.target, method="deepseek_mtp", counts=None)
