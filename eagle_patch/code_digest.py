"""A digest of the code that runs in a launch. Test results record it, so that stale ones show."""

import ast
import functools
import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

#: The checkout, or the folder that the wheel was installed in.
_ROOT = Path(__file__).parent.parent
#: These have no effect on what a launch computes.
_LEFT_OUT = "cli", "training", "matrix.py", "code_digest.py"


@functools.cache
def current(*, with_platforms: bool = True) -> str:
    package = _ROOT / "eagle_patch"
    left_out = _LEFT_OUT if with_platforms else (*_LEFT_OUT, "platforms")
    files = [x for x in package.rglob("*.py") if x.relative_to(package).parts[0] not in left_out]
    return of([*files, *_ROOT.glob("eagle_patch_ops/*.py"), _ROOT / "_eagle_patch_boot.py"])


def for_row(name: str) -> str:
    """A release's row, which is named by a version, runs no platform's own patches."""
    return current(with_platforms=not name[0].isdigit())


def of(files: Iterable[Path]) -> str:
    """Imports, prose and blank lines do not count, nor in which file or order a definition is."""
    definitions = sorted(x for path in files for x in _definitions(path.read_text("utf-8")))
    return hashlib.sha256("\n".join(definitions).encode()).hexdigest()[:12]


def _definitions(text: str) -> Iterator[str]:
    # From the text, because the form of a syntax tree differs between versions of Python.
    tree, lines = ast.parse(text), ["", *text.split("\n")]
    left_out = {number for node in ast.walk(tree) if _is_inert(node) for number in _numbers(node)}
    for node in tree.body:
        kept = (lines[number] for number in _numbers(node) if number not in left_out)
        if code := [line for line in kept if line.strip()[:1] not in ("", "#")]:
            yield "\n".join(code)


def _is_inert(node: ast.AST) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", 0), str)
    return is_docstring or isinstance(node, ast.Import | ast.ImportFrom)


def _numbers(node: Any) -> range:
    first = min(x.lineno for x in (node, *getattr(node, "decorator_list", ())))
    return range(first, node.end_lineno + 1)
