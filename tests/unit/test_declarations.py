"""A record names every function that its patch wraps, so that ``drift`` misses none."""

import ast
import gc
import re
from collections import ChainMap, defaultdict
from pathlib import Path

import pytest

from eagle_patch.core import Install, OnInstance, gate
from eagle_patch.core.patch import hooks_in
from eagle_patch.core.sources import Sources
from eagle_patch.platforms import ascend, cpu
from eagle_patch.runtime.process import PATCHES
from support import release
from support.marks import every_release
from support.records import by_the_record
from support.release import INSTALL

PACKAGE = Path(__file__).parents[2] / "eagle_patch"
OF_VLLM = (*PATCHES, *cpu.PATCHES)


def test_every_method_that_is_wrapped_on_an_instance_is_in_a_record():
    """Of a vendor's code, `make drift` has the records."""
    declared = {hook for patch in OF_VLLM for hook in hooks_in(patch.hooks)}
    made = {x for x in gc.get_objects() if type(x) is OnInstance and x.module.startswith("vllm.")}
    made.discard(ascend.proposer.CHOOSE_GRAPH)
    assert len(made) > 40 and made <= declared


def test_nothing_is_wrapped_in_another_way():
    #: These two extend a declared hook to a plugin's own copy of its function.
    allowed = {"seams/loading.py": {"wrap"}, "platforms/ascend/speculator.py": {"proxy"}}
    for path in {*PACKAGE.rglob("*.py")} - {*PACKAGE.glob("core/*.py")}:
        tree, name = ast.parse(path.read_text()), path.relative_to(PACKAGE).as_posix()
        imported = (x for x in ast.walk(tree) if isinstance(x, ast.Import | ast.ImportFrom))
        used = {alias.name for node in imported for alias in node.names}
        assert used & {"wrapt", "wrap", "proxy"} == allowed.get(name, set()), name
        for node in ast.walk(tree):  # one that is made in a step is in no record
            if isinstance(node, ast.FunctionDef) and "plan" in ast.unparse(node.args):
                assert "OnInstance(" not in ast.unparse(node), (name, node.name)


class EditedFiles(ChainMap):
    def __getitem__(self, path):
        return re.sub(*self.edit, super().__getitem__(path).decode()).encode()


def edited(build, old, new):
    """A copy in memory, which shares the syntax trees of the files that stay as they are."""
    original = Sources.installed(INSTALL.root)
    files = EditedFiles(original.files)
    files.edit = old, new
    copy = Install(INSTALL.root, f"{INSTALL.release}+company", Sources(files))
    for module, tree in build.code._modules.items():
        if not re.search(old, original.files[original.path_of(module)].decode()):
            copy.code._modules[module] = tree
    return copy


@pytest.fixture(scope="module")
def build():
    found = Install(INSTALL.root, INSTALL.version, Sources.installed(INSTALL.root))
    assert [x.name for x in OF_VLLM if gate.decide(x, found).has_failed] == []
    return found


@every_release
def test_drift_reports_each_function_that_is_renamed(build):
    users = defaultdict(set)
    for patch in OF_VLLM:
        for hook in by_the_record(patch).hooks:
            if hook.module.startswith("vllm."):
                users[re.split("[.:]", hook.required)[-1]].add(patch)
    assert {"make_stats", "schedule", "load_weights"} <= users.keys()
    for name, patches in users.items():
        copy = edited(build, rf"(def |class |\n|import |    ){name}\b(?=[(:,\n]| =)", rf"\1{name}_")
        assert [x.name for x in patches if not gate.decide(x, copy).has_failed] == [], name


BACKPORTS = {
    "allowed-token-masks": (r"mask_cpu_tensor\[i1\]", "mask_cpu_tensor[[i1, i2]]"),
    "bad-words-v2": (r"(cur_req_first_pos \+ spec_offset)\)", r"\1 + 1)"),
    "rejected-tokens": (r"(common_attn_metadata.seq_lens) \+= 1", r"\1 -= rejected - 1"),
}


@every_release
def test_a_labelled_build_with_a_backport_does_not_get_the_fix_twice(build):
    due = [x for x in PATCHES if x.name in BACKPORTS and by_the_record(x).state == "acts"]
    for patch in due:
        assert gate.decide(patch, edited(build, *BACKPORTS[patch.name])).state == "native", (
            patch.name
        )
    assert due or not release.before("0.31.0")
