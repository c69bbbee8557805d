"""Puts a wrapper in place, and takes it out again. It uses only what wrapt 1.15 has."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import wrapt

from eagle_patch.core.call import Call, Wrapper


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
    """An inherited method is wrapped where it is defined, for the named class's instances alone.

    A copy on the named class would hide an override that a subclass gets from another base.
    """
    named: Any
    named, name, original = wrapt.resolve_path(module, path)
    owner = definer_of(named, name)

    def for_the_named_class(call: Call[Any]) -> object:
        # A class method's instance is its class. A static method has none, so all callers count.
        instance = named if call.instance is None else call.instance
        caller = instance if isinstance(instance, type) else instance.__class__
        return wrapper(call) if issubclass(caller, named) else call.proceed()

    ours, switch_off = proxy(original, wrapper if owner is named else for_the_named_class)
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
            setattr(owner, name, original)

    return Attached(is_intact, remove)


def definer_of(owner: Any, name: str) -> Any:
    return next((base for base in getattr(owner, "__mro__", ()) if name in vars(base)), owner)


def chain(function: Any) -> Iterator[Any]:
    """``function``, and all that it wraps."""
    while function is not None:
        yield function
        function = getattr(function, "__wrapped__", None)
