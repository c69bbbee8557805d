"""The package's shape: imports point one way, and patches know only what the plan tells them."""

import ast
import graphlib
import importlib.util
from pathlib import Path

import pytest

from eagle_patch.launch.methods import METHODS
from eagle_patch.runtime.process import PATCHES

PACKAGE = Path(__file__).parents[2] / "eagle_patch"
#: Each may import only from those before it.
LAYERS = (
    *("core", "checkpoints", "targets", "backends", "launch", "seams", "patches"),
    *("draft_control", "metrics", "platforms", "runtime", "training", "ops", "matrix", "cli"),
)
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def files(layer):
    return [*(PACKAGE / layer).rglob("*.py"), *PACKAGE.glob(f"{layer}.py")]


def imports(path):
    package = ".".join(path.parent.relative_to(PACKAGE.parent).parts)
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def test_every_folder_is_a_layer():
    folders = {path.parent.name for path in PACKAGE.glob("*/__init__.py")}
    assert folders == set(LAYERS) - {"matrix", "ops"}


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_one_way(layer):
    later = tuple(f"eagle_patch.{name}." for name in LAYERS[LAYERS.index(layer) + 1 :])
    found = [(x.name, name) for x in files(layer) for name in imports(x)]
    assert [(file, name) for file, name in found if f"{name}.".startswith(later)] == []


def test_no_import_circle():
    def module_of(name):
        return name if name in MODULES else name.rpartition(".")[0]

    needs = {name: {*map(module_of, imports(path))} - {name} for name, path in MODULES.items()}
    needs["eagle_patch"] -= {"eagle_patch.core.registry"}  # only for an annotation
    graphlib.TopologicalSorter(needs).prepare()


def test_deciding_imports_no_vllm_torch_or_registry():
    heavy = "vllm", "torch", "eagle_patch.core.registry"
    policies = [PACKAGE / f"draft_control/{x}.py" for x in ("acceptance", "length", "suffix")]
    found = [name for path in (*files("launch"), *policies) for name in imports(path)]
    assert [name for name in found if name.startswith(heavy)] == []


def test_only_the_table_compares_methods_names():
    names = {row.name for row in METHODS}
    for path in set(MODULES.values()) - {
        *files("checkpoints"),
        PACKAGE / "cli/verify/tiny_pairs.py",
    }:
        comparisons = (
            x for x in ast.walk(ast.parse(path.read_text())) if isinstance(x, ast.Compare)
        )
        sides = (side for x in comparisons if "method" in ast.unparse(x) for side in x.comparators)
        assert not names & {
            getattr(x, "value", None)
            for side in sides
            for x in ast.walk(side)
            if isinstance(x, ast.Constant)
        }, path


@pytest.mark.parametrize("package", ["eagle_patch_reference", "eagle_patch_ops"])
def test_the_other_packages_do_not_import_the_shim(package):
    found = [name for x in PACKAGE.with_name(package).rglob("*.py") for name in imports(x)]
    assert [name for name in found if f"{name}.".startswith("eagle_patch.")] == []


def test_patches_read_no_manifest_environment_or_source_text():
    forbidden = {"manifest", "os", "envs", "environ", "getenv", "getsource", "read_text", "sources"}
    for path in files("patches"):
        nodes = ast.walk(ast.parse(path.read_text()))
        used = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        used.update(part for name in imports(path) for part in name.split("."))
        assert not used & forbidden, path


def test_each_patch_links_upstream_or_says_why_not():
    for patch in PATCHES:
        assert patch.upstream.startswith("https://github.com/") or patch.upstream.endswith(".")
