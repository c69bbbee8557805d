"""One round of drafting, cut into the steps that a backend sees.

Releases differ in when they build metadata: for every step, once for all decode steps, or not at
all for the first pass. So a step begins when vLLM builds, or else when the model is about to run.
"""

import copy
from collections import deque
from collections.abc import Callable
from typing import Any

from eagle_patch.backends.step import DraftBackend, Phase, Step

Layers = tuple[str, ...]
Build = Callable[[Any], Any]


class Round:
    def __init__(self, backend: DraftBackend, drafter: Any, phase: Phase | None = None) -> None:
        """``phase`` is that of every step, if the round is not a real one."""
        self._backend, self._drafter, self._phase = backend, drafter, phase
        self._index = -1
        self.target_batch: Any = None
        #: The current step's groups, and whether the model has run on their metadata.
        self._built: dict[Layers, tuple[Step, Any]] = {}
        self._has_run = False
        self._latest: dict[Layers, tuple[Any, Build]] = {}
        self._queued: deque[dict[Layers, tuple[Any, Build]]] = deque()
        self._lengths: dict[int, Any] = {}

    def queue(self, layers: Layers, batch: Any, build: Build) -> None:
        """A later step of a drafter that prepares all of them before it runs any."""
        self._queued.append({layers: (batch, build)})

    def build(self, layers: Layers, batch: Any, build: Build) -> Any:
        """The backend's metadata for these layers in the current step, or else in the next."""
        if self._has_run or layers in self._built or not self._built:
            self.finish()
            self._index += 1
        if batch is not None and self._index <= 1 and self._index not in self._lengths:
            # Copies, because the drafter advances its batch in place.
            lengths = batch.seq_lens_cpu if batch.seq_lens is None else batch.seq_lens
            self._lengths[self._index] = lengths[: batch.num_reqs].clone()
            if self._index == 0:
                self.target_batch = copy.copy(batch)
                self.target_batch.seq_lens = self._lengths[0]
        self._latest[layers] = batch, build
        phase = self._phase or (Phase.DECODE if self._index else Phase.FIRST_PASS)
        step = Step(
            phase,
            self._index,
            layers,
            batch,
            self.target_batch,
            self._drafter,
            build,
            self._on_host,
        )
        metadata = self._backend.build(step)
        self._built[layers] = step, metadata
        return metadata

    def before_model(self, draft_layers: Layers) -> dict[str, Any]:
        """Metadata by layer, if vLLM has built none for the run that is about to start."""
        fresh = {}
        if self._has_run or not self._built:
            known = self._queued.popleft() if self._queued else dict(self._latest)
            sources = known or {draft_layers: (None, lambda batch: None)}
            for layers, (batch, build) in sources.items():
                if (metadata := self.build(layers, batch, build)) is not None:
                    fresh.update(dict.fromkeys(layers, metadata))
        self._has_run = True
        return fresh

    def finish(self) -> None:
        built, self._built, self._has_run = self._built, {}, False
        for step, metadata in built.values():
            self._backend.after_step(step, metadata)

    def _on_host(self, index: int) -> Any:
        known = min(index, 1)
        if known not in self._lengths:
            return None
        lengths = self._lengths[known] = self._lengths[known].cpu()
        # Padding stays empty.
        advanced = lengths + (index - known) * (lengths > 0).to(lengths.dtype)
        return advanced.clamp(max=self._drafter.max_model_len)
