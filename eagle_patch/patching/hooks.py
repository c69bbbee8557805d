"""The ways in which a patch attaches to a target, written ``"module:Class.attribute"``."""

import inspect
import sys
from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import wrapt

#: ``wrapper(wrapped, instance, args, kwargs)``, as in wrapt.
Wrapper = Callable[[Any, Any, tuple[Any, ...], dict[str, Any]], Any]

#: What Dynamo traces. It silently runs the original in place of a wrapt proxy.
_TRACED = ("forward", "forward_native", "__call__")


class TargetError(Exception):
    """A target is missing, or is not what the patch was written for."""


@dataclass(frozen=True)
class Attached:
    """A hook in place."""

    #: False once somebody has replaced the target outright.
    is_intact: Callable[[], bool] = lambda: True
    remove: Callable[[], None] = lambda: None


@dataclass(frozen=True)
class Hook:
    """Only requires that the target exists and takes ``parameters``."""

    target: str
    parameters: tuple[str, ...] = field(default=(), kw_only=True)

    @property
    def module(self) -> str:
        return self.target.partition(":")[0]

    @property
    def path(self) -> str:
        return self.target.partition(":")[2]

    @property
    def required(self) -> str:
        """What must be there already."""
        return self.target

    def check(self) -> None:
        found = resolve(self.required)
        if self.parameters:
            self.check_parameters(inspect.signature(found).parameters)

    def check_parameters(self, taken: Container[str]) -> None:
        if missing := [name for name in self.parameters if name not in taken]:
            raise TargetError(f"{self.target} takes no {', '.join(missing)}")

    def attach(self) -> Attached:
        return Attached()

    def other_owner(self) -> str | None:
        """The module of a third party that has replaced the target, if one has."""
        try:
            module = inspect.unwrap(resolve(self.target)).__module__
        except (TargetError, AttributeError):
            return None
        known = (self.module.partition(".")[0], __name__.partition(".")[0], "builtins")
        return None if str(module).partition(".")[0] in known else str(module)


@dataclass(frozen=True)
class Wrap(Hook):
    """Wraps a function that is never compiled."""

    wrapper: Wrapper

    def __post_init__(self) -> None:
        if self.path.rpartition(".")[2] in _TRACED:
            raise TypeError(f"{self.target} may be compiled: use a module hook on the instance")

    def attach(self) -> Attached:
        return _wrap(sys.modules[self.module], self.path, self.wrapper)


@dataclass(frozen=True)
class WrapValidator(Wrap):
    """Wraps a pydantic validator, which lives in the built schemas and not on its class."""

    #: Other classes of the module that have the validated one as a field.
    containers: tuple[str, ...] = ()

    def attach(self) -> Attached:
        from pydantic.dataclasses import rebuild_dataclass

        owner, _, name = self.path.rpartition(".")
        classes = [resolve(f"{self.module}:{cls}") for cls in (owner, *self.containers)]
        validator = classes[0].__pydantic_decorators__.model_validators[name]
        # By hand: `func` is a slot, which wrapt would restore on pydantic's class.
        live = True
        original = validator.func
        handle = validator.func = wrapt.FunctionWrapper(original, self.wrapper, lambda: live)

        def remove() -> None:
            nonlocal live
            live = False  # the schemas keep the proxy, which now only passes calls on
            if validator.func is handle:
                validator.func = original

        try:
            for cls in classes:
                rebuild_dataclass(cls, force=True)
        except Exception:
            remove()
            raise
        return Attached(remove=remove)


@dataclass(frozen=True)
class Provide(Hook):
    """Adds an attribute to a class, unless the class has it."""

    value: object

    @property
    def required(self) -> str:
        return self.target.rpartition(".")[0]

    def attach(self) -> Attached:
        owner, _, name = self.target.rpartition(".")
        cls = resolve(owner)
        if hasattr(cls, name):
            return Attached()
        setattr(cls, name, self.value)

        def remove() -> None:
            if vars(cls).get(name, wrapt.MISSING) is self.value:
                delattr(cls, name)

        return Attached(lambda: hasattr(cls, name), remove)


def resolve(target: str) -> Any:
    """The object that ``target`` names, in a module that has been imported."""
    module, _, path = target.partition(":")
    found: Any = sys.modules[module]
    try:
        for name in filter(None, path.split(".")):
            found = getattr(found, name)
    except AttributeError:
        raise TargetError(f"{target} is missing") from None
    return found


def mentions(target: str, text: str) -> bool:
    """Whether the target's source has ``text``: a probe for what no signature shows."""
    return text in inspect.getsource(resolve(target))


def argument(name: str, wrapped: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """One argument of a wrapped call, however it was passed."""
    if name in kwargs:
        return kwargs[name]
    return inspect.signature(wrapped).bind(*args, **kwargs).arguments.get(name)


def _wrap(owner: Any, path: str, wrapper: Wrapper) -> Attached:
    live = True
    handle = wrapt.wrap_object(owner, path, wrapt.FunctionWrapper, (wrapper, lambda: live))

    def is_intact() -> bool:
        return bool(wrapt.is_wrapped_by(wrapt.resolve_path(owner, path)[2], handle))

    def remove() -> None:
        nonlocal live
        live = False
        # Under somebody's plain closure the proxy cannot be taken out, and stays switched off.
        with suppress(wrapt.WrapperNotOutermostError):
            wrapt.unwrap_object(owner, path, handle, missing_ok=True)

    return Attached(is_intact, remove)
