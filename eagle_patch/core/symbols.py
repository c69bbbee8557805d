"""Follows a name through imports, aliases and base classes, in syntax trees."""

import ast
import importlib.util
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from eagle_patch import EaglePatchError
from eagle_patch.core.sources import Sources


@dataclass(frozen=True)
class Symbol:
    module: str
    #: None for a value that is there but cannot be looked into.
    node: ast.AST | None

    @property
    def parameters(self) -> list[str] | None:
        if not isinstance(self.node, ast.FunctionDef | ast.AsyncFunctionDef):
            return None
        given = self.node.args
        return [argument.arg for argument in (*given.posonlyargs, *given.args, *given.kwonlyargs)]


class Symbols:
    def __init__(self, sources: Sources) -> None:
        self._sources, self.package = sources, sources.package
        self._modules: dict[str, Symbol] = {}
        #: Every module that an answer has depended on.
        self.consulted: set[str] = set()
        #: Imports may go round in a circle. Each thread follows its own.
        self._pending: set[tuple[int, int, str]] = set()

    def has_module(self, name: str) -> bool:
        return self._path_of(name) is not None

    def tree(self, where: str) -> ast.AST | None:
        module, _, path = where.partition(":")
        found = self.find(module, path)
        return (found.node or ast.Pass()) if found else None

    def forget(self) -> None:
        """A runner's tree alone takes tens of megabytes."""
        self._modules = {}

    def find(self, module: str, path: str) -> Symbol | None:
        found = self.module(module)
        for name in filter(None, path.split(".")):
            found = found and self._member(found, name)
        return found

    def module(self, name: str) -> Symbol | None:
        modules = self._modules
        if name not in modules and (path := self._path_of(name)):
            try:
                modules[name] = Symbol(name, ast.parse(self._sources.files[path], path))
            except (SyntaxError, ValueError) as error:
                raise EaglePatchError(f"{path} is not Python that can be read: {error}.") from None
        return modules.get(name)

    def _path_of(self, module: str) -> str | None:
        if path := self._sources.path_of(module):
            self.consulted.add(module)
        return path

    def _member(self, owner: Symbol, name: str) -> Symbol | None:
        scope, key = owner.node, (threading.get_ident(), id(owner.node), name)
        if not isinstance(scope, ast.Module | ast.ClassDef) or key in self._pending:
            return None
        self._pending.add(key)
        try:
            return next(filter(None, self._candidates(owner.module, scope, name)), None)
        finally:
            self._pending.remove(key)

    def _candidates(
        self, module: str, scope: ast.Module | ast.ClassDef, name: str
    ) -> Iterator[Symbol | None]:
        """In the order that Python would try them."""
        for statement in reversed(list(_executed(scope.body))):
            yield from self._bound_by(module, statement, name)
        if isinstance(scope, ast.Module):
            yield self.module(f"{module}.{name}")
            return
        for base in filter(None, (self._value(module, base) for base in scope.bases)):
            yield self._member(base, name)

    def _bound_by(self, module: str, statement: ast.stmt, name: str) -> Iterator[Symbol | None]:
        match statement:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                if statement.name == name:
                    yield Symbol(module, statement)
            case (
                ast.Assign(targets=[ast.Name(id=bound)], value=value)
                | ast.AnnAssign(target=ast.Name(id=bound), value=ast.expr() as value)
            ):
                if bound == name:
                    yield self._value(module, value) or Symbol(module, None)
            case ast.ImportFrom(names=aliases):
                source = self._imported_module(module, statement)
                is_outside = source.partition(".")[0] != self.package
                for alias in aliases:
                    if alias.name == "*":
                        yield self.find(source, name)
                    elif (alias.asname or alias.name) == name:
                        yield Symbol(source, None) if is_outside else self.find(source, alias.name)

    def _value(self, module: str, expression: ast.expr) -> Symbol | None:
        match expression:
            case ast.Name(id=name):
                return self.find(module, name)
            case ast.Attribute(value=owner, attr=name):
                found = self._value(module, owner)
                return found and self._member(found, name)
            # An instance has its class's methods, and so has a generic with its arguments.
            case ast.Call(func=inner) | ast.Subscript(value=inner):
                found = self._value(module, inner)
                return found if found and isinstance(found.node, ast.ClassDef) else None
        return None

    def _imported_module(self, module: str, statement: ast.ImportFrom) -> str:
        is_package = str(self._sources.path_of(module)).endswith("/__init__.py")
        package = module if is_package else module.rpartition(".")[0]
        return importlib.util.resolve_name(
            "." * statement.level + (statement.module or ""), package
        )


def _executed(body: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in body:
        if isinstance(statement, ast.If):
            only_typed = ast.unparse(statement.test).endswith("TYPE_CHECKING")
            yield from _executed(
                statement.orelse if only_typed else statement.orelse + statement.body
            )
        elif isinstance(statement, ast.Try):
            yield from _executed(statement.body + statement.orelse)
        else:
            yield statement
