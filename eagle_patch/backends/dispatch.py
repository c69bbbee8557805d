"""Connects one drafter's builders and model to the selected draft backend."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from eagle_patch.backends import lookup, selection
from eagle_patch.backends.round import Build, Layers, Round
from eagle_patch.backends.step import DraftBackend, Phase
from eagle_patch.core import Call, OnInstance

#: Set only while a round of drafting runs, which keeps the target's metadata out of reach.
_round: ContextVar[Round | None] = ContextVar("round", default=None)


class Dispatcher:
    def __init__(self, drafter: Any, registered: DraftBackend | None) -> None:
        self._drafter = drafter
        self._default = registered or selection.from_entry_point()
        self._layers = lookup.draft_layers(drafter)
        self._watched: set[tuple[int, OnInstance]] = set()
        #: By draft layer, the batch of the last build outside a round, such as the target's.
        self._latest_batches: dict[str, Any] = {}

    def backend(self) -> DraftBackend | None:
        return selection.swapped_backend.get() or self._default

    def watch(self, owner: Any, *methods: OnInstance) -> None:
        """Wrap these methods of ``owner``'s builders for the head's layers, once and for good."""
        for layers, builder in self._builders(owner):
            for method in methods:
                if hasattr(builder, method.name) and (id(builder), method) not in self._watched:
                    self._watched.add((id(builder), method))
                    method.wrap(builder, self._wrapper(layers))

    @contextmanager
    def round(self, backend: DraftBackend, phase: Phase | None = None) -> Iterator[Round]:
        from vllm.forward_context import get_forward_context

        current = Round(backend, self._drafter, phase)

        def before_model(module: Any, args: Any) -> None:
            with outside_round():
                fresh = current.before_model(self._layers)
            if fresh:
                context = get_forward_context()
                by_layer = context.attn_metadata if isinstance(context.attn_metadata, dict) else {}
                context.attn_metadata = by_layer | fresh

        token = _round.set(current)
        try:
            with self._drafter.model.register_forward_pre_hook(before_model):
                yield current
        finally:
            _round.reset(token)
        current.finish()

    def build_anew(self, current: Round, given: dict[str, Any], keep: bool) -> dict[str, Any]:
        """``given`` with the backend's metadata for the head's layers, from their latest batch.

        With ``keep``, the given metadata is what ``Step.build()`` returns for that batch.
        """
        metadata = dict(given)
        with outside_round():
            for layers, builder in self._builders(self._drafter):
                batch = self._latest_batches[layers[0]]
                build = plain_build(builder, batch if keep else None, given.get(layers[0]))
                metadata.update(dict.fromkeys(layers, current.build(layers, batch, build)))
        return metadata

    def _builders(self, owner: Any) -> Iterator[tuple[Layers, Any]]:
        grouped: dict[int, tuple[list[str], Any]] = {}
        for layer in self._layers:
            builder = lookup.metadata_builder(owner, layer)
            grouped.setdefault(id(builder), ([], builder))[0].append(layer)
        return ((tuple(layers), builder) for layers, builder in grouped.values())

    def _wrapper(self, layers: Layers) -> Any:
        def wrapper(call: Call[Any]) -> Any:
            wrapped, args, kwargs = call.function, call.args, call.kwargs
            batch = kwargs.get("common_attn_metadata") or next(
                a for a in args if hasattr(a, "seq_lens")
            )
            if (current := _round.get()) is None:
                self._latest_batches.update(dict.fromkeys(layers, batch))
                return wrapped(*args, **kwargs)

            def build(other: Any) -> Any:
                swapped = {key: other if value is batch else value for key, value in kwargs.items()}
                return wrapped(*(other if arg is batch else arg for arg in args), **swapped)

            with outside_round():
                return current.build(layers, batch, build)

        return wrapper


def current_round() -> Round | None:
    """None unless a draft backend is selected for the round that this thread is running."""
    return _round.get()


def plain_build(builder: Any, known_batch: object, its_metadata: object) -> Build:
    """What ``builder`` makes of any batch but the one whose metadata is there already."""
    return lambda batch: (
        its_metadata
        if batch is known_batch
        else builder.build(common_prefix_len=0, common_attn_metadata=batch)
    )


@contextmanager
def outside_round() -> Iterator[None]:
    """For the backend's own calls of a builder, and for one build method calling another."""
    token = _round.set(None)
    try:
        yield
    finally:
        _round.reset(token)
