"""EAGLE heads in plain PyTorch: what an engine's drafts are compared with."""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from eagle_patch_reference.models.layers import Cache, Layer, rms_norm


class Head(nn.Module):
    def __init__(self, config: dict[str, Any], embedding: Tensor) -> None:
        super().__init__()
        self.config = config
        self.embedding = embedding.detach()
        #: The target's token for each of the head's outputs.
        self.vocabulary = torch.arange(config["vocab_size"])

    def forward(self, tokens: Tensor, states: Tensor, steps: int) -> Tensor:
        """``[steps, prompts, tokens, hidden]``: after ``logits``, the guesses from each position.

        Step ``j`` is given the true token ``t + j + 1`` and guesses the next. An engine gives it
        the previous guess, which is the same token wherever the guess can still be accepted.
        """
        caches: list[Cache] = [[] for _ in self.layers]
        stream, outputs = self.combine(states), []
        for step in range(steps):
            embeds = self.embedding[tokens.roll(-step - 1, dims=1)]
            output, stream = self.step(embeds, stream, caches)
            outputs.append(output)
        return torch.stack(outputs)

    def combine(self, states: Tensor) -> Tensor:
        return states

    def step(self, embeds: Tensor, stream: Tensor, caches: list[Cache]) -> tuple[Tensor, Tensor]:
        """What the head reads, and what the next step starts from."""
        raise NotImplementedError

    def logits(self, output: Tensor) -> Tensor:
        return self.lm_head(output)

    def tensors(self) -> dict[str, Tensor]:
        return dict(self.state_dict())

    def save(self, folder: Path) -> None:
        save_checkpoint(folder, self.config, self.tensors())


class Eagle1Head(Head):
    """The original EAGLE head. It borrows the target's ``lm_head`` unless given ``own_lm_head``."""

    def __init__(
        self,
        config: dict[str, Any],
        embedding: Tensor,
        lm_head: Tensor,
        *,
        biases: bool = True,
        final_norm: bool = False,
        own_lm_head: bool = False,
    ) -> None:
        super().__init__(config, embedding)
        hidden = config["hidden_size"]
        self.fc = nn.Linear(2 * hidden, hidden, bias=biases)
        self.layers = nn.ModuleList(
            Layer(config, qkv_bias=biases) for _ in range(config["num_hidden_layers"])
        )
        self.layers[0].input_layernorm = nn.Identity()
        self.norm = rms_norm(config) if final_norm else nn.Identity()
        if own_lm_head:
            self.lm_head = nn.Linear(hidden, len(lm_head), bias=False)
        else:
            self.lm_head = lambda output: output @ lm_head.T

    def step(self, embeds: Tensor, stream: Tensor, caches: list[Cache]) -> tuple[Tensor, Tensor]:
        stream = self.fc(torch.cat([embeds, stream], dim=-1))
        for layer, cache in zip(self.layers, caches, strict=True):
            stream = layer(stream, cache)
        output = self.norm(stream)
        return output, output


class Eagle3Head(Head):
    def __init__(
        self, config: dict[str, Any], embedding: Tensor, vocabulary: Tensor, num_aux: int = 3
    ) -> None:
        super().__init__(config | {"draft_vocab_size": len(vocabulary)}, embedding)
        hidden = config["hidden_size"]
        width = config.get("target_hidden_size", hidden)
        self.vocabulary = vocabulary
        if config.get("norm_before_fc"):
            self.input_norm = rms_norm(config, num_aux * width)
        if config.get("fc_norm"):
            self.fc_norm = nn.ModuleList(rms_norm(config, width) for _ in range(num_aux))
        self.fc = nn.Linear(num_aux * width, hidden, bias=False) if num_aux else nn.Identity()
        self.layers = nn.ModuleList(
            Layer(config, inputs=1 if i else 2) for i in range(config["num_hidden_layers"])
        )
        for layer, kind in zip(self.layers, config.get("layer_types") or (), strict=False):
            if kind != "sliding_attention":
                layer.self_attn.window = None
        self.layers[0].hidden_norm = rms_norm(config)
        self.norm = rms_norm(config)
        self.lm_head = nn.Linear(hidden, len(vocabulary), bias=False)

    def combine(self, states: Tensor) -> Tensor:
        if self.config.get("norm_before_fc"):
            states = self.input_norm(states)
        if self.config.get("fc_norm"):
            parts = zip(self.fc_norm, states.chunk(len(self.fc_norm), dim=-1), strict=True)
            states = torch.cat([norm(part) for norm, part in parts], dim=-1)
        return self.fc(states)

    def step(self, embeds: Tensor, stream: Tensor, caches: list[Cache]) -> tuple[Tensor, Tensor]:
        first = self.layers[0]
        normed = first.hidden_norm(stream)
        both = torch.cat([first.input_layernorm(embeds), normed], dim=-1)
        stream = first(
            normed if self.config.get("norm_before_residual") else stream, caches[0], both
        )
        for layer, cache in zip(self.layers[1:], caches[1:], strict=True):
            stream = layer(stream, cache)
        output = self.norm(stream)
        return output, output if self.config.get("norm_output") else stream

    def tensors(self) -> dict[str, Tensor]:
        kept = torch.zeros(self.config["vocab_size"], dtype=torch.bool)
        kept[self.vocabulary] = True
        offsets = self.vocabulary - torch.arange(len(self.vocabulary))
        return super().tensors() | ({} if kept.all() else {"d2t": offsets, "t2d": kept})


def save_checkpoint(folder: Path, config: dict[str, Any], tensors: dict[str, Tensor]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.json").write_text(json.dumps(config, indent=2))
    copies = {name: tensor.detach().clone().contiguous() for name, tensor in tensors.items()}
    save_file(copies, folder / "model.safetensors", metadata={"format": "pt"})
