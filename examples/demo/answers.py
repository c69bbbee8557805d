"""A target's own greedy answers, with the hidden states that a head learns from."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from transformers import AttentionInterface
from transformers.cache_utils import Cache, DynamicLayer

from eagle_patch_ops.linear import HAS_BFLOAT16

_BATCH = 128


@dataclass
class Answers:
    """One row for each prompt and its answer."""

    tokens: Tensor
    #: Positions whose next token is part of an answer.
    answering: Tensor
    aux: Tensor
    final: Tensor


@torch.no_grad()
def answer(model: Any, tokenizer: Any, prompts: list[str], new_tokens: int) -> Answers:
    """The longest prompt gets ``new_tokens``, and the others as many as make the rows equal."""
    chats = [[{"role": "user", "content": prompt}] for prompt in prompts]
    rows = tokenizer.apply_chat_template(chats, add_generation_prompt=True, return_dict=False)
    lengths = torch.tensor([len(row) for row in rows])
    tokens = torch.zeros(len(rows), int(lengths.max()) + new_tokens, dtype=torch.long)
    for row, prompt in zip(tokens, rows, strict=True):
        row[: len(prompt)] = torch.tensor(prompt)

    AttentionInterface.register("grouped", _grouped_attention)
    model.set_attn_implementation("grouped")
    states = torch.zeros(*tokens.shape, 4 * model.config.hidden_size, dtype=torch.bfloat16)
    shared = int(
        (tokens == tokens[0]).all(0).cumprod(0)[: lengths.min()].sum()
    )  # the system prompt
    for start in range(0, len(rows), _BATCH):
        batch = slice(start, start + _BATCH)
        _continue(model, tokens[batch], lengths[batch], states[batch], shared)
        print(f"  the target has answered {start + len(tokens[batch])} of {len(rows)} prompts")

    answering = torch.arange(tokens.shape[1]) >= lengths[:, None] - 1
    answering &= ((tokens == tokenizer.eos_token_id) & answering).cumsum(1) == 0
    answering[:, -1] = False
    return Answers(tokens, answering, *states.tensor_split([-model.config.hidden_size], dim=-1))


def _continue(model: Any, tokens: Tensor, lengths: Tensor, states: Tensor, shared: int) -> None:
    """Fill in ``tokens`` and ``states``. All rows advance together, so none needs padding."""
    layers = model.config.num_hidden_layers
    cache = Cache(layers=[_Preallocated(*tokens.shape) for _ in range(layers)])
    for at in range(tokens.shape[1] - 1):
        inputs = tokens[: 1 if at < shared else None, at, None]
        output = model(inputs, past_key_values=cache, output_hidden_states=True)
        wanted = [output.hidden_states[i][:, 0] for i in (2, layers // 2, layers - 3, layers)]
        states[:, at] = torch.cat(wanted, dim=-1)
        chosen = output.logits[:, 0].argmax(-1)
        tokens[:, at + 1] = torch.where(at + 1 < lengths, tokens[:, at + 1], chosen)


# On a CPU, Transformers' own cache and attention spend longer copying keys than the model computes.


class _Preallocated(DynamicLayer):
    def __init__(self, rows: int, length: int) -> None:
        super().__init__()
        self._rows, self._length = rows, length

    def update(self, keys: Tensor, values: Tensor, *_: Any, **__: Any) -> tuple[Tensor, Tensor]:
        at = self.get_seq_length()
        if not at:
            self.is_initialized = True
            shape = 2, self._rows, keys.shape[1], self._length, keys.shape[3]
            self._room = keys.new_empty(shape, dtype=torch.bfloat16 if HAS_BFLOAT16 else None)
        self._room[:, :, :, at : at + 1] = torch.stack([keys, values])
        self.keys, self.values = self._room[:, : len(keys), :, : at + 1]
        return self.keys, self.values


def _grouped_attention(
    layer: Any, query: Tensor, key: Tensor, value: Tensor, mask: None, **_: Any
) -> tuple[Tensor, None]:
    """For one token: the query heads that share a key head pass for several queries of it."""
    groups = query.reshape(*key.shape[:2], -1, query.shape[-1]).to(key.dtype)
    output = torch.nn.functional.scaled_dot_product_attention(groups, key, value)
    return output.flatten(1, 2)[:, None].float(), None
