"""The package's shape: imports point one way, and patches know only what the plan tells them."""

import ast
import importlib.util
from pathlib import Path

import pytest

from eagle_patch.runtime.process import PATCHES

PACKAGE = Path(__file__).parents[2] / "eagle_patch"
#: Each may import only from those before it.
LAYERS = (
    *("patching", "drafts", "targets", "backends", "ops", "matrix", "heads", "launch"),
    *("policies", "seams", "patches", "platforms", "runtime", "evaluation", "cli"),
)


def files(layer):
    return [*(PACKAGE / layer).rglob("*.py"), *PACKAGE.glob(f"{layer}.py")]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + node.module, None)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def test_every_folder_is_a_layer():
    folders = {path.parent.name for path in PACKAGE.glob("*/__init__.py")}
    assert folders == set(LAYERS) - {"matrix", "ops"}


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_one_way(layer):
    later = tuple(f"eagle_patch.{name}." for name in LAYERS[LAYERS.index(layer) + 1 :])
    found = [(x.name, name) for x in files(layer) for name in imports(x)]
    assert [(file, name) for file, name in found if f"{name}.".startswith(later)] == []


@pytest.mark.parametrize("layer", ["launch", "policies"])
def test_deciding_imports_no_vllm_torch_or_registry(layer):
    heavy = "vllm", "torch", "eagle_patch.patching.registry"
    assert [name for x in files(layer) for name in imports(x) if name.startswith(heavy)] == []


@pytest.mark.parametrize("package", ["eagle_patch_reference", "eagle_patch_ops"])
def test_the_other_packages_do_not_import_the_shim(package):
    found = [name for x in PACKAGE.with_name(package).rglob("*.py") for name in imports(x)]
    assert [name for name in found if f"{name}.".startswith("eagle_patch.")] == []


def test_patches_read_no_manifest_environment_or_source_text():
    forbidden = {"manifest", "os", "envs", "environ", "getenv", "getsource", "read_text", "sources"}
    for path in set(files("patches")) - {PACKAGE / "patches/manifest.py"}:
        nodes = ast.walk(ast.parse(path.read_text()))
        used = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        used.update(part for name in imports(path) for part in name.split("."))
        assert not used & forbidden, path


def test_each_patch_links_upstream_or_says_why_not():
    for patch in PATCHES:
        assert patch.upstream.startswith("https://github.com/") or patch.upstream.endswith(".")
