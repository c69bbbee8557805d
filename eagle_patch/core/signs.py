"""Questions about vLLM's code, answered from its syntax trees. Comments and layout do not count.

A ``where`` is written as a hook's is: ``"module"`` or ``"module:Class.method"``.
"""

import ast
import inspect
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, Protocol, get_args

#: ``changed``: the place is there, and has other code. ``missing``: there is no such place.
Seen = Literal["found", "changed", "missing", "other shape"]


class Code(Protocol):
    def tree(self, where: str) -> ast.AST | None:
        """None if there is no such thing."""


class Sign(ABC):
    @abstractmethod
    def look(self, code: Code) -> Seen: ...

    def is_in(self, code: Code) -> bool:
        return self.look(code) == "found"

    def places(self) -> list[str]:
        return [where for sign in getattr(self, "parts", ()) for where in sign.places()]

    def __and__(self, other: "Sign") -> "Sign":
        """The first that is not found gives the answer."""
        return _Joined((self, other), lambda seen: next(filter("found".__ne__, seen), "found"))

    def __or__(self, other: "Sign") -> "Sign":
        return _Joined((self, other), lambda seen: min(seen, key=get_args(Seen).index))

    def __invert__(self) -> "Sign":
        return _Joined((self,), lambda seen: "changed" if "found" in seen else "found")


@dataclass(frozen=True)
class _Joined(Sign):
    parts: tuple[Sign, ...]
    join: Callable[[Iterator[Seen]], Seen]

    def look(self, code: Code) -> Seen:
        return self.join(part.look(code) for part in self.parts)


@dataclass(frozen=True)
class Shape(Sign):
    """Without this sign, the code is another release's. It does not mean that anything is fixed."""

    sign: Sign

    def look(self, code: Code) -> Seen:
        return "found" if self.sign.is_in(code) else "other shape"


@dataclass(frozen=True)
class Defines(Sign):
    where: str

    def places(self) -> list[str]:
        return [self.where]

    def look(self, code: Code) -> Seen:
        if (tree := code.tree(self.where)) is None:
            return "missing"
        return "found" if self._shows_in(tree) else "changed"

    def _shows_in(self, tree: ast.AST) -> bool:
        return True


@dataclass(frozen=True)
class Contains(Defines):
    """An expression or a statement, in which ``...`` stands for any expression."""

    snippet: str

    def _shows_in(self, tree: ast.AST) -> bool:
        return contains(tree, self.snippet)


@dataclass(frozen=True)
class Passes(Defines):
    """A call of ``callee``, which may have ``...`` in it, with this keyword."""

    callee: str
    keyword: str

    def _shows_in(self, tree: ast.AST) -> bool:
        return any(
            contains(call.func, self.callee) and self.keyword in (x.arg for x in call.keywords)
            for call in ast.walk(tree)
            if isinstance(call, ast.Call)
        )


@dataclass(frozen=True)
class Says(Defines):
    """Part of a message."""

    text: str

    def _shows_in(self, tree: ast.AST) -> bool:
        return any(self.text in string for string in _strings(tree))


def contains(tree: ast.AST, snippet: str) -> bool:
    (statement,) = ast.parse(snippet).body
    pattern = statement.value if isinstance(statement, ast.Expr) else statement
    return any(_matches(pattern, node) for node in ast.walk(tree) if type(node) is type(pattern))


def _strings(tree: ast.AST) -> Iterator[str]:
    """The string constants in the tree, without its docstrings."""
    for node in ast.walk(tree):
        for child in () if isinstance(node, ast.Expr) else ast.iter_child_nodes(node):
            if isinstance(child, ast.Constant) and isinstance(child.value, str):
                yield child.value


def tree_of(function: Any) -> ast.AST | None:
    """The syntax tree of a loaded function, from any package. None if it has no source."""
    try:
        return ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, TypeError, SyntaxError):
        return None


def _matches(pattern: object, node: object) -> bool:
    if isinstance(pattern, ast.Constant) and pattern.value is ...:
        return True
    if isinstance(pattern, list) and isinstance(node, list):
        return len(pattern) == len(node) and all(map(_matches, pattern, node))
    if not isinstance(pattern, ast.AST):
        return pattern == node
    fields = (field for field in ast.iter_fields(pattern) if field[0] != "ctx")
    return type(pattern) is type(node) and all(_matches(x, getattr(node, k)) for k, x in fields)
