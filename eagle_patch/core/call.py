"""A call of one of vLLM's functions, as its wrapper sees it."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

_Instance = TypeVar("_Instance", covariant=True)


@dataclass(slots=True)
class Call(Generic[_Instance]):
    #: The original, bound to ``instance`` if it is a method.
    function: Callable[..., Any]
    instance: _Instance
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    #: The method's name, if it was wrapped on the instance.
    method: str = ""

    def proceed(self) -> Any:
        return self.function(*self.args, **self.kwargs)

    def __getitem__(self, name: str) -> Any:
        """One argument, however it was passed. None if it was left out."""
        if name in self.kwargs or not self.args:
            return self.kwargs.get(name)
        return self._bound().arguments.get(name)

    def __setitem__(self, name: str, value: object) -> None:
        """Change what ``proceed`` passes."""
        if name in self.kwargs:
            self.kwargs = self.kwargs | {name: value}
        else:
            bound = self._bound()
            bound.arguments[name] = value
            self.args, self.kwargs = bound.args, bound.kwargs

    def _bound(self) -> inspect.BoundArguments:
        """A wrapper or override that takes just ``*args`` has the names of the method beneath."""
        signature = inspect.signature(self.function)
        for cls in type(self.instance).__mro__:
            if self.method in vars(cls) and _names_nothing(signature):
                signature = inspect.signature(vars(cls)[self.method].__get__(self.instance))
        return signature.bind(*self.args, **self.kwargs)


def _names_nothing(signature: inspect.Signature) -> bool:
    first = next(iter(signature.parameters.values()), None)
    return first is not None and first.kind is first.VAR_POSITIONAL


Wrapper = Callable[[Call[Any]], object]
