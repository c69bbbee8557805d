"""Puts a wrapper in place, and takes it out again. It uses only what wrapt 1.15 has."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any

import wrapt

from eagle_patch.patching.call import Call, Wrapper

_MISSING = object()


@dataclass(frozen=True)
class Attached:
    """A wrapper or an attribute that a patch has put in place."""

    #: False once somebody has replaced the function outright.
    is_intact: Callable[[], bool] = lambda: True
    remove: Callable[[], None] = lambda: None


def proxy(original: Any, wrapper: Wrapper) -> tuple[Any, Callable[[], None]]:
    """A stand-in for ``original``, and what makes it only pass calls on from then on."""
    switched_off: list[bool] = []

    def adapter(function: Any, instance: Any, args: Any, kwargs: Any) -> object:
        return wrapper(Call(function, instance, args, kwargs))

    return (
        wrapt.FunctionWrapper(original, adapter, lambda: not switched_off),
        lambda: switched_off.append(True),
    )


def wrap(module: Any, path: str, wrapper: Wrapper) -> Attached:
    owner, name, original = wrapt.resolve_path(module, path)
    is_inherited = name not in vars(owner)
    ours, switch_off = proxy(original, wrapper)
    setattr(owner, name, ours)

    def is_intact() -> bool:
        try:
            return any(link is ours for link in chain(wrapt.resolve_path(module, path)[2]))
        except AttributeError:
            return False

    def remove() -> None:
        switch_off()
        # Under somebody else's wrapper, ours stays where it is.
        if vars(owner).get(name) is ours:
            delattr(owner, name) if is_inherited else setattr(owner, name, original)

    return Attached(is_intact, remove)


def chain(function: Any) -> Iterator[Any]:
    """``function``, and all that it wraps."""
    while function is not None:
        yield function
        function = getattr(function, "__wrapped__", None)


@contextmanager
def swapped(instance: object, name: str, value: object) -> Iterator[None]:
    """For the block, and on this instance alone, so that no other engine or thread sees it."""
    own = vars(instance)
    before, own[name] = own.get(name, _MISSING), value
    try:
        yield
    finally:
        if before is _MISSING:
            del own[name]
        else:
            own[name] = before


def intercepted(instance: object, method: str, wrapper: Wrapper) -> AbstractContextManager[None]:
    """Send the calls of one instance's method through ``wrapper``, for the block."""
    return swapped(instance, method, _through(wrapper, instance, method))


def intercept(instance: object, method: str, wrapper: Wrapper) -> None:
    """The same, for as long as the instance lives."""
    vars(instance)[method] = _through(wrapper, instance, method)


def _through(wrapper: Wrapper, instance: object, method: str) -> Callable[..., object]:
    original = getattr(instance, method)

    def stand_in(*args: Any, **kwargs: Any) -> object:
        return wrapper(Call(original, instance, args, kwargs))

    vars(stand_in)["__wrapped__"] = original  # so that a further wrapper can name the arguments
    return stand_in
