"""A tiny target with a head that is accepted on any prompt, and not only on those of its trace."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM

from eagle_patch_reference.models.tokenizer import word_tokenizer
from eagle_patch_reference.pairs import DEFAULT_IDS, Workshop

VOCAB_SIZE = 512
STEPS = 2
_ROWS, _PROMPT, _ANSWER, _BATCH, _EPOCHS = 512, 8, 8, 32, 30


@dataclass(frozen=True)
class GeneralPair:
    target: Path
    draft: Path
    #: The target, in Transformers.
    model: Any

    @property
    def speculative_config(self) -> dict[str, Any]:
        return {"method": "eagle3", "model": str(self.draft), "num_speculative_tokens": STEPS}

    def logits(self, tokens: list[list[int]]) -> Tensor:
        return self.model(torch.tensor(tokens), use_cache=False).logits


def build(workshop: Workshop, family: str, context: int) -> GeneralPair:
    # Quiet layers, so that the last token says much about the next ones, as in a language.
    target = workshop.target(family, initializer_range=0.03, max_position_embeddings=context)
    word_tokenizer().save_pretrained(target.folder)
    model = AutoModelForCausalLM.from_pretrained(target.folder).requires_grad_(False)

    head = target.eagle3_head(draft_vocab_size=VOCAB_SIZE, max_position_embeddings=context)
    tokens = torch.randint(VOCAB_SIZE, (_ROWS, _PROMPT))
    for _ in range(_ANSWER):
        chosen = model(tokens, use_cache=False, logits_to_keep=1).logits.argmax(-1)
        tokens = torch.cat([tokens, chosen], dim=1)
    states = model(tokens, use_cache=False, output_hidden_states=True).hidden_states
    aux = torch.cat([states[i] for i in DEFAULT_IDS], dim=-1)
    labels = torch.stack([tokens.roll(-step - 2, dims=1) for step in range(STEPS)])
    drafting = slice(_PROMPT - 1, -STEPS - 1)

    optimiser = torch.optim.Adam(head.parameters(), lr=3e-3)
    for _ in range(_EPOCHS):
        for rows in torch.randperm(_ROWS).split(_BATCH):
            logits = head.logits(head(tokens[rows], aux[rows], STEPS)[:, :, drafting])
            wanted = labels[:, rows, drafting].flatten()
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(logits.flatten(0, 2), wanted).backward()
            optimiser.step()
    head.save(draft := workshop.folder("draft"))
    return GeneralPair(target.folder, draft, model)
