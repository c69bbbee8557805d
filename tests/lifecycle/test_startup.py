"""What importing costs, and the ways of switching on before vLLM is there."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
import textwrap
from pathlib import Path

import pytest

import _eagle_patch_boot
from support.interpreter import cli, evaluate, run

ROOT = Path(__file__).parents[2]
IS_ACTIVE = "import _eagle_patch_boot, sys; result = _eagle_patch_boot.WATCHER.active"
#: vLLM's import, cut short where it comes to torch, so that it takes a moment and not ten seconds.
START_VLLM = """
        import sys
        class Stop(BaseException): pass
        class StopAtTorch:
            def find_spec(self, name, *rest):
                if name == "torch":
                    raise Stop
        sys.meta_path.insert(1, StopAtTorch())
        def start_vllm():
            try:
                import vllm
            except Stop:
                pass
"""


def test_import_loads_nothing_else(environment):
    code = """
        import sys
        before = set(sys.modules)
        import eagle_patch
        result = sorted(set(sys.modules) - before)
    """
    assert evaluate(code, python=environment[0]) == ["_eagle_patch_boot", "eagle_patch"]


@pytest.mark.parametrize(
    ("value", "active"), [(None, False), ("", False), ("0", False), ("1", True), (" True ", True)]
)
def test_the_variable_alone(value, active):
    assert evaluate(IS_ACTIVE, env={} if value is None else {"EAGLE_PATCH": value}) is active


def test_zero_wins_over_import_and_activate():
    code = """
        import eagle_patch, os
        eagle_patch.activate()
        eagle_patch.deactivate()
        eagle_patch.activate()
        result = [os.environ["EAGLE_PATCH"], *{(p.state, p.reason) for p in eagle_patch.status()}]
    """
    assert evaluate(code, env={"EAGLE_PATCH": "0"}) == ["0", ["inactive", "EAGLE_PATCH=0"]]


@pytest.mark.parametrize("value", ["n", "disable", '"0"'])
def test_a_value_that_is_not_on_is_kept_and_leaves_it_off(value):
    code = """
        import eagle_patch, os
        result = [os.environ["EAGLE_PATCH"], *{(p.state, p.reason) for p in eagle_patch.status()}]
    """
    off = ["inactive", f"EAGLE_PATCH={value}"]
    assert evaluate(code, env={"EAGLE_PATCH": value}) == [value, off]


def test_zero_set_by_the_program_before_vllm_is_imported():
    code = f"""
        import eagle_patch, os  # as autostart does
        os.environ["EAGLE_PATCH"] = "0"
        {START_VLLM}
        start_vllm()
        result = "wrapt" in sys.modules, *{{patch.state for patch in eagle_patch.status()}}
    """
    assert evaluate(code) == [False, "inactive"]


@pytest.mark.parametrize("other", ["import asyncio", "import eagle_patch; eagle_patch.status()"])
def test_importing_vllm_beside_another_thread(other):
    """The other lingers in a module that we need too, until vLLM's import has come to us."""
    code = f"""
        {START_VLLM}
        import os, threading, time
        inside = threading.Event()
        def linger(event, args):
            if event == "import" and args[0] == "asyncio.base_events":
                inside.set()
                time.sleep(0.5)
        sys.addaudithook(linger)
        def other():
            {other}
            inside.set()
        def vllm_in_the_meantime():
            inside.wait()
            start_vllm()
        threads = [threading.Thread(target=x, daemon=True) for x in (other, vllm_in_the_meantime)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join(60)
        if any(thread.is_alive() for thread in threads):
            os._exit(1)
        result = sys.modules["_eagle_patch_boot"].WATCHER.registry.is_active
    """
    assert evaluate(code, env={"EAGLE_PATCH": "1"})


def test_a_shim_that_cannot_load_warns_once_and_lets_vllm_start(tmp_path):
    (tmp_path / "wrapt.py").write_text("raise ImportError('a broken wrapt')")
    code = f"""
        {START_VLLM}
        start_vllm()
        import _eagle_patch_boot
        _eagle_patch_boot.plugin()
        start_vllm()
    """
    env = {"EAGLE_PATCH": "1", "PYTHONPATH": str(tmp_path)}
    (warning,) = run("-c", textwrap.dedent(code), env=env).stderr.splitlines()
    assert "eagle-patch cannot start" in warning and "a broken wrapt" in warning


def test_status_first_says_whether_it_is_switched_on(environment):
    python, _ = environment
    off = cli("status", python=python).stdout
    assert off.startswith("eagle-patch is switched off in this environment")
    assert "EAGLE_PATCH=1" in off and "autostart on" in off
    zero = cli("status", python=python, env={"EAGLE_PATCH": "0"}).stdout
    assert zero.startswith("eagle-patch is switched off, because EAGLE_PATCH=0")
    assert "switched off" not in cli("status", python=python, env={"EAGLE_PATCH": "1"}).stdout
    cli("autostart", "on", python=python)
    assert json.loads(cli("status", "--json", python=python).stdout)["switched_on"]


def test_a_mistyped_value_is_an_error_in_vllms_plugin_loader(monkeypatch):
    monkeypatch.setenv("EAGLE_PATCH", "enable")
    with pytest.raises(ValueError, match="Set it to auto, 1 or 0"):
        _eagle_patch_boot.plugin()


def test_looking_for_vllm_loads_nothing():
    code = """
        import eagle_patch, importlib.util, sys
        result = bool(importlib.util.find_spec("vllm")), "wrapt" in sys.modules
    """
    assert evaluate(code) == [True, False]


def test_status_does_not_import_vllm():
    states, loaded = evaluate("""
        import eagle_patch, sys
        result = [p.state for p in eagle_patch.status()], list({"vllm", "torch"} & {*sys.modules})
    """)
    assert "waiting" in states
    assert set(states) <= {"waiting", "native", "not needed"}
    assert loaded == []


def test_a_users_own_sitecustomize(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import eagle_patch\n")
    assert evaluate(IS_ACTIVE, env={"PYTHONPATH": str(tmp_path)})


@pytest.fixture
def environment(tmp_path):
    """A virtual environment with the package, its dependencies and a sitecustomize, but no vLLM."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path], check=True)
    (site,) = tmp_path.glob("lib/*/site-packages")
    for path in Path(sysconfig.get_path("purelib")).iterdir():
        if not re.search(r"vllm|eagle|\.pth$|__pycache__", path.name):
            (site / path.name).symlink_to(path)
    for name in ("eagle_patch", "_eagle_patch_boot.py"):
        (site / name).symlink_to(ROOT / name)
    shutil.copy(ROOT / "eagle_patch.pth", site)
    (site / "sitecustomize.py").write_text("import sys; sys.customised = True\n")
    return tmp_path / "bin/python", site


def test_autostart(environment):
    python, site = environment
    before = {path.name for path in site.iterdir()} | {"__pycache__"}
    assert not evaluate(IS_ACTIVE, python=python)
    for _ in range(2):
        assert "is on" in cli("autostart", "on", python=python).stdout
    assert evaluate(IS_ACTIVE + " and sys.customised", python=python)
    assert not evaluate(IS_ACTIVE, python=python, env={"EAGLE_PATCH": "0"})
    for _ in range(2):
        assert "is off" in cli("autostart", "off", python=python).stdout
    assert not evaluate(IS_ACTIVE, python=python)
    assert {path.name for path in site.iterdir()} == before


def test_uninstalling_with_autostart_on_is_silent(environment):
    python, site = environment
    cli("autostart", "on", python=python)
    for name in ("eagle_patch", "_eagle_patch_boot.py", "eagle_patch.pth"):
        (site / name).unlink()
    assert run("-c", "pass", python=python, env={"EAGLE_PATCH": "1"}).stderr == ""


def test_autostart_leaves_a_strangers_file(environment):
    python, site = environment
    (site / "eagle_patch_autostart.pth").write_text("# mine\n")
    result = cli("autostart", "off", python=python)
    assert (result.returncode, (site / "eagle_patch_autostart.pth").read_text()) == (2, "# mine\n")
    assert "was not written by eagle-patch" in result.stderr


def test_status_without_vllm(environment):
    result = cli("status", python=environment[0])
    assert result.returncode == 0
    assert "not needed  vLLM is not installed" in result.stdout
