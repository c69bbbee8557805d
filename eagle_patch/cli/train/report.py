"""What a training came to, for the terminal and as the head's model card. It has no prompt."""

from dataclasses import dataclass
from pathlib import Path

import yaml

import eagle_patch
from eagle_patch.checkpoints.files import is_hub_id
from eagle_patch.cli.check.recommendation import Recommendation
from eagle_patch.cli.train.launches import Measured
from eagle_patch.text import printable

#: A general result below this share of the earlier one is more than chance.
_KEPT = 0.95


@dataclass(frozen=True)
class TrainReport:
    target: str
    head: str
    adapted_from: str | None
    vllm: str | None
    host: str
    prompts: int
    rehearsed_prompts: int
    held_out_prompts: int
    general_prompts: int
    answer_tokens: int
    max_tokens: int
    epochs: int
    aux_layers: tuple[int, ...]
    vocabulary: int
    speculative_tokens: int
    before: Measured
    after: Measured
    #: By the trainer, for the held-out prompts.
    predicted: float
    is_better: bool
    #: None unless it is better.
    recommended: Recommendation | None

    def __str__(self) -> str:
        lines = [f"{row[0]:24}{row[1]:>8}{row[2]:>8}" for row in self._table()]
        lines += "", *self._findings(), printable(f"The head is in {self.head}.")
        if self.recommended:
            lines += "", "Launch it with:", f"  {self.recommended.command(self.target)}"
        return "\n".join(lines)

    def card(self) -> str:
        target = _public_name(self.target)
        about: dict[str, object] = {"tags": ["eagle3", "speculative-decoding"]}
        about |= {"base_model": target} if is_hub_id(self.target) else {}
        origin = f"from {_public_name(self.adapted_from)}" if self.adapted_from else "from nothing"
        rehearsed = f" and {self.rehearsed_prompts} built-in ones" * bool(self.rehearsed_prompts)
        titles, *rows = (f"| {' | '.join(row)} |" for row in self._table())
        paragraphs = (
            f"---\n{yaml.safe_dump(about)}---",
            f"# An EAGLE-3 head for {target}",
            f"eagle-patch {eagle_patch.__version__} trained it {origin}, for {self.epochs} epochs, "
            f"on the target's greedy answers to {self.prompts} prompts{rehearsed}: "
            f"{self.answer_tokens} tokens, and up to {self.max_tokens} in each. Its aux layer ids "
            f"are {list(self.aux_layers)}, and it can draft {self.vocabulary} different tokens.",
            f"It was measured with vLLM {self.vllm} on {self.host}.",
            "\n".join([titles, "| --- | ---: | ---: |", *rows]),
            *self._findings(),
        )
        return "\n\n".join(paragraphs) + "\n"

    def _table(self) -> list[tuple[str, ...]]:
        sets = (
            (
                f"{self.held_out_prompts} held-out prompts",
                self.before.held_out,
                self.after.held_out,
            ),
            (f"{self.general_prompts} general prompts", self.before.general, self.after.general),
        )
        rows = ((name, f"{before:.2f}", f"{after:.2f}") for name, before, after in sets if after)
        return [("Tokens per step", "before", "after"), *rows]

    def _findings(self) -> list[str]:
        found = [
            f"That is with {self.speculative_tokens} draft tokens and no lookup. "
            f"For the held-out prompts, the trainer predicted {self.predicted:.2f}."
        ]
        if not self.is_better:
            rival = "the one that it was adapted from" if self.adapted_from else "no head"
            found.append(f"The new head is no better than {rival}. More prompts may help.")
        elif (self.after.general or 0) < _KEPT * (self.before.general or 0):
            found.append("It is worse on general prompts, so use it only for traffic like yours.")
        return found


def _public_name(location: str) -> str:
    return printable(location if is_hub_id(location) else Path(location).name)
