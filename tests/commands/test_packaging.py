"""Each way of installing, outside the checkout, into an environment that has vLLM."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from eagle_patch import code_digest
from support.interpreter import run
from support.marks import slow

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """pip's arguments."""
    clone, built = tmp_path_factory.mktemp("clone"), tmp_path_factory.mktemp("dist")
    ignore = shutil.ignore_patterns(".git", ".*_cache", "__pycache__", "build", "dist")
    shutil.copytree(ROOT, clone, symlinks=True, ignore=ignore, dirs_exist_ok=True)
    author = "-c", "user.name=test", "-c", "user.email=test@localhost"
    for words in (["init"], ["add", "."], [*author, "commit", "--message=all"]):
        subprocess.run(["git", *words], cwd=clone, check=True, capture_output=True)
    run("-m", "build", "--outdir", built, clone)
    (wheel,), (sdist,) = built.glob("*.whl"), built.glob("*.tar.gz")
    return {
        "wheel": ["--no-index", "--find-links", wheel.parent, "eagle-patch"],
        "sdist": [sdist],
        "git": [f"git+file://{clone}"],
        "folder": [clone],
    }


@pytest.fixture
def environment(tmp_path, bare):
    """It has pip, and links to every package of this one but ours."""
    subprocess.run([sys.executable, "-m", "venv", tmp_path], check=True)
    (site,) = tmp_path.glob("lib/*/site-packages")
    for path in Path(sysconfig.get_path("purelib")).iterdir():
        if (
            not re.search(r"eagle|^setuptools|^pip\b|__pycache__", path.name)
            and not (site / path.name).exists()
        ):
            (site / path.name).symlink_to(path)
    return tmp_path


def files(folder):
    """Links are not followed, and Python's own caches are left out."""
    found = (path for path in folder.rglob("*") if path.is_symlink() or path.is_file())
    return {path for path in found if path.suffix != ".pyc" or "eagle" in path.name} | {
        path for path in folder.glob("lib/*/site-packages/*") if path.name != "__pycache__"
    }


@pytest.mark.parametrize(
    "kind", ["wheel", *(pytest.param(x, marks=slow) for x in ("sdist", "git", "folder"))]
)
def test_install_verify_and_uninstall(sources, environment, kind):
    python, command = environment / "bin/python", environment / "bin/eagle-patch"
    before = files(environment)
    log = run("-m", "pip", "install", *sources[kind], python=python).stdout
    # The clone has one commit.
    [version] = re.findall(r"Successfully installed eagle-patch-(0\.3\.1\+g\w{7})\n", log)
    assert "Uninstalling" not in log and before < files(environment)

    only = "--only", "eagle1-qwen2", "next-token-op"
    report = json.loads(
        run("verify", *only, "--json", python=command, env={"PYTHONPATH": ""}).stdout
    )
    assert [check["result"] for check in report["checks"]] == ["pass", "pass"]
    assert report["eagle_patch"] == version and report["tested"] and report["kernel"] == "compiled"
    where = run("-c", "import eagle_patch; print(eagle_patch.__file__)", python=python).stdout
    assert where.startswith(str(environment))
    digest = "from eagle_patch import code_digest; print(code_digest.current())"
    assert run("-c", digest, python=python).stdout.strip() == code_digest.current()
    assert [*environment.glob("lib/*/site-packages/eagle_patch/cli/check/published_heads.yaml")]

    run("-m", "pip", "uninstall", "--yes", "eagle-patch", python=python)
    assert files(environment) == before
