"""What a backend implements, and what it is told."""

import enum
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any


class Phase(enum.Enum):
    #: The head reads the tokens that the target has just run.
    FIRST_PASS = "first pass"
    #: One token per request.
    DECODE = "decode"
    #: A dummy or profile run, whose result is thrown away.
    DUMMY = "dummy"
    #: A run that is being recorded in a graph.
    CAPTURE = "capture"


@dataclass(frozen=True)
class Step:
    """One run of the head, for one group of its attention layers."""

    phase: Phase
    #: 0 for the first pass, then 1, 2, ... for the decode steps.
    index: int
    layers: tuple[str, ...]
    #: vLLM's ``CommonAttentionMetadata`` for this run. None in a dummy run without attention.
    batch: Any
    #: The same for the target's batch. Its tensors are the runner's own: do not write to them.
    target_batch: Any
    #: The V1 proposer or the V2 speculator, which the look-ups take.
    drafter: Any = field(repr=False)
    _build: Callable[[Any], Any] = field(repr=False)
    _lengths: Callable[[int], Any] = field(repr=False)

    def build(self, batch: Any = None) -> Any:
        """What vLLM's own builder makes of ``batch``, by default this step's."""
        batch = self.batch if batch is None else batch
        return None if batch is None else self._build(batch)

    @property
    def target_seq_lens_cpu(self) -> Any:
        """Each request's length in the target's batch, draft tokens under test included."""
        return self._lengths(0)

    @property
    def seq_lens_cpu(self) -> Any:
        """How many tokens each request attends to in this step. Rejected tokens do not count.

        Only the device knows those, so the first read in a round of decode steps waits for it.
        """
        return self._lengths(self.index)


class DraftBackend:
    """Subclass this, and override either method."""

    def build(self, step: Step) -> Any:
        """The attention metadata for ``step.layers``."""
        return step.build()

    def after_step(self, step: Step, metadata: Any) -> None:
        """Called once the step has been launched, and before the next one is built."""
