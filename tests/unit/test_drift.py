"""Reading copies of vLLM, and following names in them. `make drift` reads the real releases."""

import json
import tarfile
import zipfile
from pathlib import Path

import pytest

from eagle_patch.core import gate
from eagle_patch.core.hooks import Hook, Provide
from eagle_patch.core.install import Install
from eagle_patch.core.patch import Gap, Harm, Patch
from eagle_patch.core.sources import Sources
from support import fork
from support.interpreter import cli
from support.records import EXPECTED
from support.release import INSTALL

RUN = Hook("vllm.a:A.run", parameters=("x",))
CLASS = "class A:\n  def run(self, x): ..."


def finding(hook, a, b="", version="0.13.0", **record):
    files = {"vllm/__init__.py": "", "vllm/a.py": a, "vllm/b/__init__.py": b}
    sources = Sources({name: text.encode() for name, text in files.items()})
    patch = Patch(name="p", gives="", without_it=Harm.CRASH, hooks=(hook,), **record)
    state, reason, _ = gate.decide(patch, Install(Path(), version, sources))
    return ("intact", "") if state == "acts" else (state.replace("failed", "drifted"), reason)


@pytest.mark.parametrize(
    "a",
    [
        CLASS,
        "class A:\n  async def run(self, *, x): ...",
        "from vllm.b import A",
        "from .b import *",
        "try:\n  from .b import A\nexcept ImportError:\n  pass",
        "from .b import A as B\nclass A(Other, B[int]): ...",
        "from vllm import b\nclass A(b.A): ...",
        "from .b import A as B\nA = B()",
        "from .b import A as B\nclass A:\n  run = B.run",
    ],
)
def test_a_target_is_found_however_it_gets_there(a):
    assert finding(RUN, a, b=CLASS) == ("intact", "")


@pytest.mark.parametrize(
    ("a", "b", "reason"),
    [
        (CLASS.replace("run", "go"), "", "vllm.a:A.run is missing"),
        (CLASS.replace("x", "y"), "", "vllm.a:A.run takes no x"),
        ("from .b import A as B\nclass A(B):\n  def run(self): ...", CLASS, "takes no x"),
        ("if TYPE_CHECKING:\n  from .b import A", CLASS, "is missing"),
        ("from .b import A", "from vllm.a import A", "is missing"),
        ("class A(A): ...", "", "is missing"),
        (f"{CLASS}\nclass A: ...", "", "is missing"),
    ],
)
def test_drift(a, b, reason):
    state, found = finding(RUN, a, b)
    assert state == "drifted"
    assert found.endswith(reason)


def test_a_module_that_has_gone():
    assert finding(Hook("vllm.c:A"), "") == ("drifted", "there is no vllm.c")


def test_what_a_patch_adds_need_not_be_there():
    assert finding(Provide("vllm.a:A.new", 1), CLASS)[0] == "intact"


@pytest.mark.parametrize(
    ("version", "state"),
    [("0.10.2", "not needed"), ("0.12.0+cpu", "drifted"), ("0.14.0", "native"), ("", "absent")],
)
def test_only_a_patch_that_the_release_needs_can_drift(version, state):
    assert finding(RUN, "", version=version, gap=Gap(">=0.11.0,<0.14.0"))[0] == state


def test_wheels_archives_and_folders_read_alike(tmp_path):
    files = {"vllm/__init__.py": "raise SystemExit", "vllm/a.py": CLASS}
    checkout = tmp_path / "vllm-0.13.0"
    with zipfile.ZipFile(tmp_path / "v.whl", "w") as wheel:
        wheel.writestr("vllm-0.13.0.dist-info/METADATA", "Name: vllm\r\nVersion: 0.13.0\r\n")
        for name, text in (files | {"tests/vllm/__init__.py": ""}).items():
            wheel.writestr(name, text)
            (checkout / name).parent.mkdir(parents=True, exist_ok=True)
            (checkout / name).write_text(text)
    assert Sources.read(checkout).version == ""
    (checkout / "vllm/_version.py").write_text("__version__ = version = '0.13.0'")
    with tarfile.open(tmp_path / "v.tar.gz", "w:gz") as archive:
        archive.add(checkout, checkout.name)
    for location in (tmp_path / "v.whl", tmp_path / "v.tar.gz", checkout, checkout / "vllm"):
        sources = Sources.read(location)
        assert (sources.version, sources.files["vllm/a.py"]) == ("0.13.0", CLASS.encode())


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("nowhere", [], "No such file"),
        ("text", [], "is not a whole archive"),
        (".", [], "has no vllm/__init__.py"),
        (".", ["--release", "latest"], "'latest' is not a vLLM release"),
    ],
)
def test_bad_input(tmp_path, name, options, message):
    (tmp_path / "text").write_text("hello")
    result = cli("drift", tmp_path / name, *options)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


def states(result):
    return {patch["name"]: patch["state"] for patch in json.loads(result.stdout)["patches"]}


def drift_of(tmp_path, package, files):
    for name, text in (files | {"__init__.py": "raise SystemExit"}).items():
        (path := tmp_path / package.replace("_", "-") / package / name).parent.mkdir(
            parents=True, exist_ok=True
        )
        path.write_text(text)
    return cli("drift", tmp_path / package.replace("_", "-"), "--json")


def test_a_vendors_checkout_is_held_against_its_adapter(tmp_path):
    builder = "class KunlunAttentionMetadataBuilder:\n  def build(self, renamed): ..."
    result = drift_of(tmp_path, "vllm_kunlun", {"v1/attention/backends/kunlun_attn.py": builder})
    assert (result.returncode, states(result)) == (1, {"kunlun-dense-attention": "drifted"})
    assert "takes no common_attn_metadata" in result.stdout


def test_a_vendors_code_of_an_unknown_shape(tmp_path):
    result = drift_of(tmp_path, "vllm_ascend", {})
    assert (result.returncode, states(result)) == (1, {"adapter": "drifted"})


def test_a_plugin_without_an_adapter_is_told_whose_runners_it_has(tmp_path):
    runners = (
        "class Base(GPUModelRunner): ...\nclass AModelRunner(Base): ...\nclass BModelRunner: ..."
    )
    result = drift_of(tmp_path, "vllm_other", {"runner.py": runners})
    assert states(result) == {"AModelRunner": "intact", "BModelRunner": "not needed"}
    assert drift_of(tmp_path, "unrelated", {}).returncode == 2


def test_the_installed_release_reads_as_it_runs():
    result = cli("drift", INSTALL.root, "--json")
    assert result.returncode == 0
    assert {"vllm", "patches"} <= json.loads(result.stdout).keys()
    assert states(result) == {n: s.replace("applied", "intact") for n, s in EXPECTED.items()}


def test_a_renamed_method_names_its_patches(tmp_path):
    copy = fork.edited(tmp_path, "model_executor/models/registry.py", "register_model", "add_model")
    result = cli("drift", copy, "--json")
    assert result.returncode == 1
    assert states(result)["eagle-qwen2"] == "drifted"
    assert states(result)["launch-check"] == "intact"
