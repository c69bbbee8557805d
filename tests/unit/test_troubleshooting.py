"""Every text that the troubleshooting page lists is one that a user can meet."""

import ast
import re
from pathlib import Path

import pytest

from eagle_patch import matrix

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/troubleshooting.md").read_text()
TEXTS = [x for cell in re.findall(r"(?m)^\| (`.*?) \|", PAGE) for x in re.findall("`(.*?)`", cell)]


@pytest.fixture(scope="module")
def messages():
    """Ours, and those that stock vLLM gave in the matrix."""
    files = [*ROOT.glob("eagle_patch/**/*.py"), *ROOT.glob("eagle_patch_ops/*.py")]
    files += [ROOT / "_eagle_patch_boot.py"]
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_text())))
    ours = [str(node.value) for node in nodes if isinstance(node, ast.Constant)]
    cells = (cell for release in matrix.load().values() for cell in release.capabilities.values())
    return "\n".join(ours + [cell.stock or "" for cell in cells])


def test_every_text_exists(messages):
    assert len(TEXTS) > 20
    assert [text for text in TEXTS if text not in messages] == []
