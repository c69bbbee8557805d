"""Each way of installing, outside the checkout, into an environment that has vLLM."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml

from eagle_patch import code_digest
from eagle_patch_reference.server import serve
from support import draft_oracle
from support.differential import with_tokenizer
from support.interpreter import evaluate, run
from support.marks import slow

ROOT = Path(__file__).parents[2]
#: The last commit of version 0.2.0.
RELEASED = "2ddf31b"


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


def assert_it_speculates(environment, workshop, variables):
    """A server in that environment answers rightly, with drafts from lookup."""
    pair, vllm = draft_oracle.build(workshop).pair, environment / "bin/vllm"
    script = Path(sys.executable).with_name("vllm").read_text().partition("\n")[2]
    vllm.write_text(f"#!{environment}/bin/python\n{script}")
    vllm.chmod(0o755)
    command = [str(pair.target), "--enforce-eager", "--dtype=float32", "--max-model-len=128"]
    command += ["--max-num-seqs=4", "--tokenizer", with_tokenizer(workshop)["tokenizer"]]
    request = {"prompt": pair.prompts, "temperature": 0, "max_tokens": len(pair.completions[0])}
    # This shuts out our entry point, so that only a ``.pth`` file can switch the patches on.
    variables = variables | {"VLLM_PLUGINS": "eagle_patch_reference"}
    with pytest.MonkeyPatch.context() as changes:
        changes.delenv("EAGLE_PATCH")
        changes.setattr(sys, "executable", str(environment / "bin/python"))
        changes.chdir(environment)
        with serve(command, variables, environment / "log") as server:
            choices = server.post("/v1/completions", request)["choices"]
            assert [list(map(int, x["text"].split())) for x in choices] == pair.completions
            assert server.metrics("eagle_patch_accepted_tokens_total")[0] > 0
            assert 'version="0.3.1+g' in server.get("/metrics")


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
    for data in ("cli/check/published_heads.yaml", "metrics/alerts.yaml", "metrics/dashboard.json"):
        assert [*environment.glob(f"lib/*/site-packages/eagle_patch/{data}")]

    run("-m", "pip", "uninstall", "--yes", "eagle-patch", python=python)
    assert files(environment) == before


@slow
@pytest.mark.parametrize("has_compiler", [True, False], ids=["compiler", "none"])
@pytest.mark.parametrize("kind", ["wheel", "sdist", "git"])
def test_install_and_serve(sources, environment, workshop, kind, has_compiler):
    python, programs = environment / "bin/python", environment / "programs"
    programs.mkdir()
    (programs / "git").symlink_to(shutil.which("git"))
    path = {} if has_compiler else {"PATH": str(programs)}
    run("-m", "pip", "install", *sources[kind], python=python, env=path)
    has_kernels = any(environment.glob("lib/*/site-packages/eagle_patch_ops/*.so"))
    assert has_kernels == (has_compiler or kind == "wheel")
    assert_it_speculates(environment, workshop, {"EAGLE_PATCH": "auto"})


@slow
@pytest.mark.parametrize("kind", ["wheel", "sdist", "git"])
def test_autostart_outlives_an_upgrade(sources, environment, workshop, kind):
    python = environment / "bin/python"
    run("-m", "pip", "install", f"git+file://{ROOT}@{RELEASED}", python=python)
    run("autostart", "on", python=environment / "bin/eagle-patch")
    log = run("-m", "pip", "install", "--upgrade", *sources[kind], python=python).stdout
    assert "Successfully uninstalled eagle-patch-0.2.0" in log
    assert_it_speculates(environment, workshop, {"EAGLE_PATCH_LOOKUP": "1"})


@pytest.fixture
def pod(sources, environment, tmp_path_factory):
    """Runs the manual's init container, in an image without wrapt. Gives the server's variables."""
    (text,) = re.findall(r"(?s)```yaml\n(spec:.*?)```", (ROOT / "docs/production.md").read_text())
    volume = tmp_path_factory.mktemp("volume")
    spec = yaml.safe_load(text.replace("/eagle-patch", str(volume)))["spec"]["template"]["spec"]
    (init,), (server,) = spec["initContainers"], spec["containers"]
    for link in environment.glob("lib/*/site-packages/wrapt*"):
        link.unlink()
    before, (program, *arguments) = files(environment), init["command"]
    (wheel,) = sources["wheel"][2].glob("*.whl")
    run(*arguments, wheel.as_uri(), python=environment / "bin" / program)
    assert files(environment) == before
    return {x["name"]: x["value"] for x in server["env"]}


def test_the_volume_hides_nothing_of_the_images(pod, environment):
    (site,) = environment.glob("lib/*/site-packages")
    (site / "sitecustomize.py").write_text("IS_THE_IMAGES = True")
    code = """
        import sys
        is_active = "eagle_patch" in sys.modules
        import importlib_metadata, packaging, sitecustomize, wrapt, yaml
        own = [x.__file__ for x in (importlib_metadata, packaging, yaml)]
        result = is_active, sitecustomize.IS_THE_IMAGES, own, wrapt.__file__
    """
    is_active, ran, own, wrapt = evaluate(code, python=environment / "bin/python", env=pod)
    assert is_active and ran and all(x.startswith(str(site)) for x in own)
    assert wrapt.startswith(str(Path(pod["PYTHONPATH"]).parents[1]))
    code = 'import sys; result = "eagle_patch" in sys.modules'
    assert not evaluate(code, python=environment / "bin/python", env=pod | {"EAGLE_PATCH": "0"})


def test_a_server_speculates_from_the_volume(pod, environment, workshop):
    assert_it_speculates(environment, workshop, pod)
