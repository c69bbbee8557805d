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
        return inspect.signature(self.function).bind(*self.args, **self.kwargs)


Wrapper = Callable[[Call[Any]], object]
