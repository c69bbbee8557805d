import os

# Before anything imports eagle_patch: this process stays stock, and each child says what it wants.
os.environ["EAGLE_PATCH"] = "0"
os.environ.pop("EAGLE_PATCH_AUX_LAYERS", None)
os.environ.pop("EAGLE_PATCH_TARGET", None)
os.environ.pop("VLLM_PLUGINS", None)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # vLLM imports three times slower without bytecode
os.environ["OMP_NUM_THREADS"] = "1"
# Left to itself, Ray would write a token into the home folder.
os.environ.update(RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=os.urandom(16).hex())

import pytest

pytest.register_assert_rewrite("support")

from eagle_patch_reference import ENVIRONMENT, LOCAL_ONLY, engine
from support import device

os.environ.update(LOCAL_ONLY | device.ENVIRONMENT if device.IS_REAL else ENVIRONMENT)
engine.DEFAULTS.update(device.OPTIONS if device.IS_REAL else {})


def pytest_addoption(parser):
    parser.addoption("--record", metavar="FOLDER", help="measure each capability into this folder")
    parser.addoption("--soak", nargs=2, type=int, metavar=("SEED", "MINUTES"))


def pytest_collection_modifyitems(config, items):
    for option, marker in (("--record", "measures"), ("--soak", "soak")):
        if not config.getoption(option):
            items[:] = [item for item in items if not item.get_closest_marker(marker)]


@pytest.fixture(scope="session")
def workshop(tmp_path_factory, worker_id):
    from support.workshop import SharedWorkshop

    own = tmp_path_factory.getbasetemp()
    return SharedWorkshop((own if worker_id == "master" else own.parent) / "models")


@pytest.fixture
def bare(monkeypatch):
    """As on a machine with no accelerator, where nothing has selected the reference platform."""
    for name in ("EAGLE_PATCH_REFERENCE", "TRITON_INTERPRET"):
        monkeypatch.delenv(name)
