"""Selects the draft backend: the innermost swap, else the registered one, else an entry point."""

import functools
import pickle
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import importlib_metadata

from eagle_patch import EaglePatchError
from eagle_patch.backends import unreachable_phases
from eagle_patch.backends.step import DraftBackend
from eagle_patch.text import logger

ENTRY_POINTS = "eagle_patch.backends"

swapped_backend: ContextVar[DraftBackend | None] = ContextVar("backend", default=None)
swapped_function: ContextVar[Callable[..., Any] | None] = ContextVar("function", default=None)
_registered: DraftBackend | None = None
_T = TypeVar("_T")


def use_backend(backend: DraftBackend) -> AbstractContextManager[DraftBackend]:
    """Use ``backend`` for the drafts that this thread starts inside the block."""
    return _swap(swapped_backend, _accepted(backend))


def swap_build_attn_metadata(function: Callable[..., Any]) -> AbstractContextManager[Any]:
    """Have V2's decode steps call ``function`` in place of ``build_attn_metadata``."""
    if not unreachable_phases.has_v2_runner():
        raise EaglePatchError(
            "This vLLM has no V2 model runner, and so no build_attn_metadata. Use use_backend."
        )
    return _swap(swapped_function, function)


def register_backend(backend: DraftBackend | None) -> None:
    """Use ``backend`` in all workers of the engines created from now on. None clears it."""
    global _registered
    if backend is not None:
        try:
            pickle.dumps(_accepted(backend))
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise EaglePatchError(
                f"{type(backend).__name__} cannot be sent to vLLM's workers ({error}). "
                "Define it at the top of a module, and create its device state on first use."
            ) from None
    _registered = backend


def registered() -> DraftBackend | None:
    return _registered


@functools.cache
def has_entry_points() -> bool:
    return bool(importlib_metadata.entry_points(group=ENTRY_POINTS))


def from_entry_point() -> DraftBackend | None:
    """Each entry point is called, and returns a backend, or None if the hardware is not its own."""
    offers = {e.name: e.load()() for e in importlib_metadata.entry_points(group=ENTRY_POINTS)}
    offers = {name: backend for name, backend in offers.items() if backend is not None}
    if len(offers) > 1:
        raise EaglePatchError(
            f"Several {ENTRY_POINTS} entry points offer a backend: {', '.join(sorted(offers))}. "
            "Uninstall all but one, or choose with register_backend."
        )
    return next(map(_accepted, offers.values()), None)


@contextmanager
def _swap(variable: ContextVar[_T | None], value: _T) -> Iterator[_T]:
    token = variable.set(value)
    try:
        yield value
    finally:
        variable.reset(token)


def _accepted(backend: Any) -> DraftBackend:
    if not isinstance(backend, DraftBackend):
        raise TypeError(f"Expected an instance of a DraftBackend subclass, not {backend!r}.")
    _say_limitations(type(backend).__name__)
    return backend


@functools.cache
def _say_limitations(name: str) -> None:
    for text in unreachable_phases.limitations():
        logger.warning("Draft backend %s: %s", name, text)
