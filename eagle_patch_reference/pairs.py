"""A tiny target with a draft on disk, and what a correct engine makes of the two."""

import itertools
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor

from eagle_patch_reference.models import fitting
from eagle_patch_reference.models.blocks import BlockHead
from eagle_patch_reference.models.heads import Eagle1Head, Eagle3Head, Head
from eagle_patch_reference.models.targets import Trace, save_target

_H = TypeVar("_H", bound=Head)

#: vLLM's default for the targets' eight layers.
DEFAULT_IDS = (2, 4, 5)
#: Enough for a head that is accepted every time or never, and three times as quick as the trace.
SHORT_RUN = 9


@dataclass(frozen=True)
class Pair:
    target: Path
    draft: Path
    method: str
    steps: int
    prompts: list[list[int]]
    #: Transformers' greedy tokens.
    completions: list[list[int]]
    #: The number of drafts, and the accepted tokens per position, of the plain-PyTorch head.
    counts: tuple[int, list[int]]


@dataclass(frozen=True)
class Target:
    folder: Path
    trace: Trace

    def shortened(self) -> "Target":
        return replace(self, trace=replace(self.trace, new_tokens=SHORT_RUN))

    def eagle3_head(
        self, num_aux: int = 3, embedding: Tensor | None = None, **config: Any
    ) -> Eagle3Head:
        """An unfitted head, with half the target's vocabulary unless told otherwise."""
        torch.manual_seed(0)
        config = head_config(self.trace.embedding) | config
        seen = torch.bincount(self.trace.tokens.flatten(), minlength=config["vocab_size"])
        size = config.get("draft_vocab_size", config["vocab_size"] // 2)
        vocabulary = seen.argsort(descending=True, stable=True)[:size].sort().values
        embedding = self.trace.embedding if embedding is None else embedding
        return _roughened(Eagle3Head(config, embedding, vocabulary, num_aux))

    def eagle1_head(self, config: dict[str, Any] | None = None, **parts: Any) -> Eagle1Head:
        torch.manual_seed(0)
        config = head_config(self.trace.embedding, "Qwen2ForCausalLM", "qwen2") | (config or {})
        embedding = parts.pop("embedding", self.trace.embedding)
        return _roughened(Eagle1Head(config, embedding, self.trace.lm_head, **parts))


def head_config(
    embedding: Tensor, architecture: str = "LlamaForCausalLM", model_type: str = "llama"
) -> dict[str, Any]:
    vocab_size, hidden = embedding.shape
    return {
        "architectures": [architecture],
        "model_type": model_type,
        "vocab_size": vocab_size,
        "hidden_size": hidden,
        "intermediate_size": 64,
        "hidden_act": "silu",
        "num_hidden_layers": 1,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "max_position_embeddings": 256,
        "rms_norm_eps": 1e-6,
        "rope_theta": 10000.0,
        "tie_word_embeddings": False,
        "torch_dtype": "float32",
    }


class Workshop:
    """Builds pairs in a folder, each target once."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._targets: dict[str, Target] = {}
        self._serial = itertools.count()

    def folder(self, name: str) -> Path:
        return self._root / f"{name}-{next(self._serial)}"

    def target(self, family: str, **config: Any) -> Target:
        key = repr((family, config))
        if key not in self._targets:
            folder = self.folder(family)
            self._targets[key] = Target(folder, save_target(family, folder, **config))
        return self._targets[key]

    def keyed(
        self,
        target: Target,
        ids: tuple[int, ...] = DEFAULT_IDS,
        wrong_scale: float | None = None,
        **config: Any,
    ) -> Pair:
        """An EAGLE-3 head whose one token is accepted every time if it is fed ``ids``."""
        target = target.shortened()
        head = target.eagle3_head(len(ids), **config)
        fitting.fit_keyed(head, target.trace, ids, wrong_scale)
        return self.pair(target, head, target.trace.aux(ids), steps=1)

    def attentive(
        self, target: Target, head: Head, ids: tuple[int, ...] = DEFAULT_IDS, steps: int = 3
    ) -> Pair:
        """A head that leans on all its weights. With one step, it is accepted every time."""
        target = target.shortened() if steps == 1 else target
        takes_aux = isinstance(head, Eagle3Head) and ids
        states = target.trace.aux(ids) if takes_aux else target.trace.final
        fitting.fit_with_attention(head, target.trace, states, steps, 1.0 if steps == 1 else 0.7)
        return self.pair(target, head, states, steps)

    def pair(self, target: Target, head: Head, states: Tensor, steps: int) -> Pair:
        folder = self.folder("draft")
        head.save(folder)
        return Pair(
            target=target.folder,
            draft=folder,
            method="eagle3" if isinstance(head, Eagle3Head) else "eagle",
            steps=steps,
            prompts=target.trace.prompts,
            completions=target.trace.completions,
            counts=fitting.expected_counts(head, target.trace, states, steps),
        )

    def block_pair(self, target: Target, head: BlockHead) -> Pair:
        head.save(folder := self.folder("draft"))
        texts = head.trace.prompts, head.trace.completions
        method = "dspark" if head.kind == "dspark" else "dflash"
        return Pair(target.folder, folder, method, head.length, *texts, head.counts())


def _roughened(head: _H) -> _H:
    """Move norms and biases off 1 and 0, where leaving one out would not show."""
    for parameter in head.parameters():
        if parameter.ndim == 1:
            parameter.data.add_(torch.randn_like(parameter), alpha=0.3)
    return head
