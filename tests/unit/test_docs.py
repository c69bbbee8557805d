"""The manual agrees with the code, and its links lead somewhere."""

import ast
import re
from pathlib import Path

import pytest

from eagle_patch import matrix
from support.interpreter import cli

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def page(name):
    return (ROOT / f"docs/{name}.md").read_text()


def anchors(path):
    headings = re.findall(r"(?m)^#+ (.*)", path.read_text())
    return {re.sub(r"[^\w -]", "", x.lower()).replace(" ", "-") for x in headings}


@pytest.fixture(scope="module")
def messages():
    """Ours, and those that stock vLLM gave in the matrix."""
    files = [*ROOT.glob("eagle_patch/**/*.py"), *ROOT.glob("eagle_patch_ops/*.py")]
    files += [ROOT / "_eagle_patch_boot.py"]
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_text())))
    ours = [str(node.value) for node in nodes if isinstance(node, ast.Constant)]
    cells = (cell for release in matrix.load().values() for cell in release.capabilities.values())
    return "\n".join(ours + [cell.stock or "" for cell in cells])


def test_every_text_in_troubleshooting_is_one_that_a_user_can_meet(messages):
    cells = re.findall(r"(?m)^\| (`.*?) \|", page("troubleshooting"))
    texts = [x for cell in cells for x in re.findall("`(.*?)`", cell)]
    assert len(texts) > 20
    assert [text for text in texts if text not in messages] == []


def test_the_variables_are_those_in_the_code(messages):
    ours = set(re.findall(r"EAGLE_PATCH\w*", messages))
    for_tests = {"EAGLE_PATCH_REFERENCE", "EAGLE_PATCH_REFERENCE_GPU", "EAGLE_PATCH_CACHE"}
    assert set(re.findall(r"EAGLE_PATCH\w*", page("commands"))) == ours | for_tests


def test_every_command_and_option_is_described():
    commands = re.search("{(.*?)}", cli("--help").stdout)[1].split(",")
    assert set(commands) <= anchors(ROOT / "docs/commands.md")
    for command in commands:
        usage = cli(command, "--help").stdout.partition("\n\n")[0]
        assert [x for x in re.findall(r"--[\w-]+", usage) if x not in page("commands")] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links(path):
    links = re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", path.read_text())
    assert links
    for file, anchor in links:
        linked = path.parent / (file or path.name)
        assert linked.exists() and (not anchor or anchor in anchors(linked)), (file, anchor)
