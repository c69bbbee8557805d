"""Questions about vLLM's code, answered from its syntax trees. Comments and layout do not count.

A ``where`` is written as a hook's is: ``"module"`` or ``"module:Class.method"``.
"""

import ast
import inspect
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, Protocol

Answer = Literal["open", "closed", "unknown"]


class Code(Protocol):
    def tree(self, where: str) -> ast.AST | None:
        """None if there is no such thing."""


class Sign(ABC):
    @abstractmethod
    def is_in(self, code: Code) -> bool: ...

    def __and__(self, other: "Sign") -> "Sign":
        return ~(~self | ~other)

    def __or__(self, other: "Sign") -> "Sign":
        return _Either(self, other)

    def __invert__(self) -> "Sign":
        return _Not(self)


@dataclass(frozen=True)
class _Either(Sign):
    one: Sign
    other: Sign

    def is_in(self, code: Code) -> bool:
        return self.one.is_in(code) or self.other.is_in(code)


@dataclass(frozen=True)
class _Not(Sign):
    sign: Sign

    def is_in(self, code: Code) -> bool:
        return not self.sign.is_in(code)


@dataclass(frozen=True)
class Defines(Sign):
    where: str

    def is_in(self, code: Code) -> bool:
        return code.tree(self.where) is not None


@dataclass(frozen=True)
class Contains(Sign):
    """An expression or a statement, in which ``...`` stands for any expression."""

    where: str
    snippet: str

    def is_in(self, code: Code) -> bool:
        tree = code.tree(self.where)
        return tree is not None and contains(tree, self.snippet)


@dataclass(frozen=True)
class Says(Sign):
    """Part of a message."""

    where: str
    text: str

    def is_in(self, code: Code) -> bool:
        return any(self.text in string for string in strings(code.tree(self.where)))


@dataclass(frozen=True)
class Probe:
    """Whether a build still has the problem that a patch solves. A fork's version may not say."""

    #: The code that the patch was written for.
    problem: Sign
    #: What vLLM has once it does the job itself. It outranks ``problem``.
    fix: Sign

    def answer(self, code: Code) -> Answer:
        if self.fix.is_in(code):
            return "closed"
        return "open" if self.problem.is_in(code) else "unknown"


def contains(tree: ast.AST, snippet: str) -> bool:
    (statement,) = ast.parse(snippet).body
    pattern = statement.value if isinstance(statement, ast.Expr) else statement
    return any(_matches(pattern, node) for node in ast.walk(tree) if type(node) is type(pattern))


def strings(tree: ast.AST | None) -> Iterator[str]:
    """The string constants in the tree, without its docstrings."""
    for node in ast.walk(tree) if tree else ():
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
