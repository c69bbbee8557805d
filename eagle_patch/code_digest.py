"""A digest of the code that runs in a launch. Test results record it, so that stale ones show."""

import ast
import functools
import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

#: The checkout, or the folder that the wheel was installed in.
_ROOT = Path(__file__).parent.parent
#: These have no effect on what a launch computes.
_LEFT_OUT = "cli", "evaluation", "matrix.py", "code_digest.py"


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
    """Docstrings, blank lines and lines that hold only a comment do not count."""
    lines = (line for path in sorted(files) for line in _code_lines(path.read_text("utf-8")))
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:12]


def _code_lines(text: str) -> Iterator[str]:
    # From the text, because the form of a syntax tree differs between versions of Python.
    docstrings = {
        number
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if isinstance(node.value.value, str)
        for number in range(node.lineno, (node.end_lineno or node.lineno) + 1)
    }
    for number, line in enumerate(text.split("\n"), 1):
        if number not in docstrings and line.strip()[:1] not in ("", "#"):
            yield line
