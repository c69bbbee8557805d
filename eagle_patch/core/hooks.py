"""The ways in which a patch attaches. ``where`` is written ``"module:Class.attribute"``."""

import inspect
import sys
from collections.abc import Callable, Container
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from eagle_patch.core.call import Call, Wrapper
from eagle_patch.core.overlay import swapped
from eagle_patch.core.symbols import Symbols
from eagle_patch.core.wrapping import Attached, proxy, wrap

#: What Dynamo traces. It silently runs the original in place of a wrapt proxy.
_TRACED = ("forward", "forward_native", "__call__")


class HookError(Exception):
    """What a hook attaches to is missing."""


class Owner(NamedTuple):
    """The patch that a hook is attached for."""

    #: In the catalogue.
    position: int
    name: str


@dataclass(frozen=True)
class Hook:
    """Only requires that ``where`` exists and takes ``parameters``."""

    where: str
    parameters: tuple[str, ...] = field(default=(), kw_only=True)

    @property
    def module(self) -> str:
        return self.where.partition(":")[0]

    @property
    def path(self) -> str:
        return self.where.partition(":")[2]

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]

    @property
    def required(self) -> str:
        """The part of the path that must exist before the hook is attached."""
        return self.where

    def fault_in_files(self, code: Symbols) -> str | None:
        """None also for a hook on another package, which is checked once that has loaded."""
        if not self.module.startswith(f"{code.package}."):
            return None
        if not code.has_module(self.module):
            return f"there is no {self.module}"
        if (found := code.find(self.module, self.required.partition(":")[2])) is None:
            return f"{self.required} is missing"
        return None if found.parameters is None else self._lacking(found.parameters)

    def fault_as_loaded(self) -> str | None:
        try:
            found = resolve(self.required)
        except HookError as error:
            return str(error)
        return self._lacking(inspect.signature(found).parameters) if self.parameters else None

    def _lacking(self, taken: Container[str]) -> str | None:
        missing = [name for name in self.parameters if name not in taken]
        return f"{self.where} takes no {', '.join(missing)}" if missing else None

    def attach(self, owner: Owner) -> Attached:
        return Attached()


@dataclass(frozen=True)
class OnInstance(Hook):
    """A method that a step wraps on one object, which may be of a vendor's class."""

    def wrap(self, instance: object, wrapper: Wrapper) -> None:
        """For as long as the instance lives."""
        vars(instance)[self.name] = self._through(wrapper, instance)

    def wrapped(self, instance: object, wrapper: Wrapper) -> AbstractContextManager[None]:
        """For the block."""
        return swapped(instance, self.name, self._through(wrapper, instance))

    def _through(self, wrapper: Wrapper, instance: object) -> Callable[..., object]:
        name = self.name
        original = getattr(instance, name)

        def stand_in(*args: Any, **kwargs: Any) -> object:
            return wrapper(Call(original, instance, args, kwargs, name))

        vars(stand_in)["__wrapped__"] = original  # so that a further wrapper can name the arguments
        return stand_in


@dataclass(frozen=True)
class Wrap(Hook):
    """Wraps a function that is never compiled, and that no other patch wraps."""

    wrapper: Wrapper
    #: If it need not call the original, it is never put over a third party's function.
    answers_alone: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        if self.name in _TRACED:
            raise TypeError(f"{self.where} may be compiled: use a module hook on the instance")

    def attach(self, owner: Owner) -> Attached:
        return wrap(sys.modules[self.module], self.path, self.wrapper)


@dataclass(frozen=True)
class WrapValidator(Wrap):
    """Wraps a pydantic validator, which lives in the built schemas and not on its class."""

    #: Other classes of the module that have the validated one as a field.
    containers: tuple[str, ...] = ()

    def attach(self, owner: Owner) -> Attached:
        from pydantic.dataclasses import rebuild_dataclass

        validated, _, name = self.path.rpartition(".")
        classes = [resolve(f"{self.module}:{cls}") for cls in (validated, *self.containers)]
        validator = classes[0].__pydantic_decorators__.model_validators[name]
        original = validator.func
        ours, switch_off = proxy(original, self.wrapper)
        validator.func = ours

        def remove() -> None:
            switch_off()  # the schemas keep the proxy
            if validator.func is ours:
                validator.func = original

        try:
            for cls in classes:
                rebuild_dataclass(cls, force=True)
        except Exception:
            remove()
            raise
        return Attached(lambda: resolve(f"{self.module}:{validated}") is classes[0], remove)


@dataclass(frozen=True)
class Provide(Hook):
    """Adds an attribute to a class, unless the class has it."""

    value: object

    @property
    def required(self) -> str:
        return self.where.rpartition(".")[0]

    def attach(self, owner: Owner) -> Attached:
        cls, name = resolve(self.required), self.name
        if hasattr(cls, name):
            return Attached()
        setattr(cls, name, self.value)

        def remove() -> None:
            if name in vars(cls) and vars(cls)[name] is self.value:
                delattr(cls, name)

        return Attached(lambda: hasattr(resolve(self.required), name), remove)


def resolve(where: str) -> Any:
    """The object that ``where`` names, in a module that has been imported."""
    module, _, path = where.partition(":")
    try:
        found: Any = sys.modules[module]
        for name in filter(None, path.split(".")):
            found = getattr(found, name)
    except (KeyError, AttributeError):
        raise HookError(f"{where} is missing") from None
    return found


def is_loaded(name: str) -> bool:
    """A module is in ``sys.modules`` from before its first line runs."""
    module = sys.modules.get(name)
    return module is not None and not getattr(module.__spec__, "_initializing", False)


def replaced_by(where: str) -> str | None:
    """The module of a third party that has put its own in that place, if one has."""
    try:
        module = inspect.unwrap(resolve(where)).__module__
    except (HookError, AttributeError):
        return None
    known = (where.partition(":")[0].partition(".")[0], __name__.partition(".")[0], "builtins")
    return None if str(module).partition(".")[0] in known else str(module)
