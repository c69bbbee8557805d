"""Which of an object's methods can run, judged by the names that their compiled code mentions.

It errs towards "can": a mention counts as a call. It needs no source, and takes a millisecond.
"""

import inspect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from types import CodeType


@dataclass
class Reachable:
    #: Each as the class that defines it, and its name.
    methods: set[tuple[type, str]] = field(default_factory=set)
    #: All that those methods mention.
    names: set[str] = field(default_factory=set)


def reachable(instance: object, entries: Iterable[str]) -> Reachable:
    """What a caller of the methods named ``entries`` can get to."""
    found, pending = Reachable(), list(entries)
    seen = set(pending)
    for name in pending:
        for owner, names in _definitions(instance, name):
            found.methods.add((owner, name))
            found.names |= names
            pending += names - seen
            seen |= names
    return found


def mentioned_by(cls: type) -> set[str]:
    """The names that any method of the class, or of its bases, mentions."""
    members = (member for base in cls.__mro__ for member in vars(base).values())
    return {name for member in members for name in _names(member)}


def _definitions(instance: object, name: str) -> Iterator[tuple[type, set[str]]]:
    """The one that a call finds, and then each that the one before calls up to."""
    if inspect.isfunction(own := vars(instance).get(name)) and not own.__closure__:
        yield object, _names(own)  # with nothing in its closure, it has not kept the original
        return
    owners = type(instance).__mro__
    if own is not None and inspect.ismethod(own := inspect.unwrap(own, stop=inspect.ismethod)):
        # The instance has been given a base class's method in place of its own class's.
        base = [f"{owner.__qualname__}.{name}" == own.__qualname__ for owner in owners]
        owners = owners[base.index(True) :] if any(base) else owners
    for owner in owners:
        if name in vars(owner):
            yield owner, (names := _names(vars(owner)[name]))
            if name not in names:
                return


def _names(member: object, follows: bool = True) -> set[str]:
    function = getattr(member, "fget", member)
    if not (callable(function) or isinstance(function, classmethod)):
        return set()
    function = inspect.unwrap(function)  # type: ignore[arg-type]
    if not inspect.isfunction(function):
        return set()
    names = set(_in_code(function.__code__))
    # A function that was assigned over a method may call it, having kept it under another name.
    kept = [cell.cell_contents for cell in function.__closure__ or ()]
    for other in (*kept, *map(function.__globals__.get, names)) if follows else ():
        if inspect.isfunction(other) and "." in other.__qualname__:
            names = names | _names(other, follows=False)
    return names


def _in_code(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _in_code(constant)
