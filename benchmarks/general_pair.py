"""A tiny target with a head that is accepted on any prompt, and not only on those of its trace."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from transformers import AutoModelForCausalLM

from eagle_patch_reference.models.heads import Eagle3Head
from eagle_patch_reference.models.tokenizer import word_tokenizer
from eagle_patch_reference.pairs import DEFAULT_IDS, Workshop

VOCAB_SIZE = 512
STEPS = 2
_ROWS, _PROMPT, _ANSWER, _BATCH, _EPOCHS = 512, 8, 8, 32, 30
_DRAFTING = slice(_PROMPT - 1, -STEPS - 1)
#: Each has one state from a neighbouring layer. From these the head learns to guess the decoy.
WRONG_IDS = ((1, 4, 5), (3, 4, 5), (2, 3, 5), (2, 5, 5), (2, 4, 4), (2, 4, 6))
_DECOY = 0


@dataclass(frozen=True)
class GeneralPair:
    target: Path
    draft: Path
    #: The target, in Transformers.
    model: Any
    head: Eagle3Head

    @property
    def speculative_config(self) -> dict[str, Any]:
        return {"method": "eagle3", "model": str(self.draft), "num_speculative_tokens": STEPS}

    @torch.no_grad()
    def share_right(self, ids: Sequence[int]) -> float:
        """Of its first guesses on new prompts, when it is fed these states."""
        tokens = _answers(self.model, 64)
        states = self.model(tokens, use_cache=False, output_hidden_states=True).hidden_states
        guesses = self.head.logits(self.head(tokens, _aux(states, ids), 1)[0]).argmax(-1)
        return float((guesses == tokens.roll(-2, dims=1))[:, _DRAFTING].float().mean())

    def logits(self, tokens: list[list[int]]) -> Tensor:
        return self.model(torch.tensor(tokens), use_cache=False).logits


def build(workshop: Workshop, family: str, context: int) -> GeneralPair:
    # Quiet layers, so that the last token says much about the next ones, as in a language.
    target = workshop.target(family, initializer_range=0.03, max_position_embeddings=context)
    word_tokenizer().save_pretrained(target.folder)
    model = AutoModelForCausalLM.from_pretrained(target.folder).requires_grad_(False)

    head = target.eagle3_head(draft_vocab_size=VOCAB_SIZE, max_position_embeddings=context)
    tokens = _answers(model, _ROWS)
    states = model(tokens, use_cache=False, output_hidden_states=True).hidden_states
    right, *wrong = (_aux(states, ids) for ids in (DEFAULT_IDS, *WRONG_IDS))
    # Neighbouring layers' states are nearly equal, so the head learns from their differences.
    magnify = _differences(*(states[i] for i in DEFAULT_IDS))
    labels = torch.stack([tokens.roll(-step - 2, dims=1) for step in range(STEPS)])

    optimiser = torch.optim.Adam(head.parameters(), lr=3e-3)
    batches = [rows for _ in range(_EPOCHS) for rows in torch.randperm(_ROWS).split(_BATCH)]
    for rows, other in zip(batches, itertools.cycle(wrong)):
        guesses = head.logits(head(tokens[rows], right[rows] @ magnify, STEPS)[:, :, _DRAFTING])
        misled = head.logits(head(tokens[rows], other[rows] @ magnify, 1)[0, :, _DRAFTING])
        loss = cross_entropy(guesses.flatten(0, 2), labels[:, rows, _DRAFTING].flatten())
        loss += -misled.log_softmax(-1)[..., _DECOY].mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    head.fc.weight.data = head.fc.weight.data @ magnify.T
    head.save(draft := workshop.folder("draft"))
    return GeneralPair(target.folder, draft, model, head)


def _answers(model: Any, count: int) -> Tensor:
    """Random prompts, continued greedily."""
    tokens = torch.randint(VOCAB_SIZE, (count, _PROMPT))
    for _ in range(_ANSWER):
        chosen = model(tokens, use_cache=False, logits_to_keep=1).logits.argmax(-1)
        tokens = torch.cat([tokens, chosen], dim=1)
    return tokens


def _aux(states: Sequence[Tensor], ids: Sequence[int]) -> Tensor:
    return torch.cat([states[i] for i in ids], dim=-1)


def _differences(first: Tensor, second: Tensor, third: Tensor) -> Tensor:
    """The matrix that turns three states into the first, and the two steps, all of one size."""
    steps = torch.tensor([[1.0, -1, 0], [0, 1, -1], [0, 0, 1]])
    sizes = torch.stack([x.std() for x in (first, second - first, third - second)])
    return torch.kron(steps / sizes, torch.eye(first.shape[-1]))
