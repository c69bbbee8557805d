import os

import pytest

from support import vendor

if vendor.NAME is None:
    pytest.exit("These tests need a vendor's package. Run `make test VENDOR=ascend-0.13.0`.")
vendor.set_up()


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """vllm-ascend writes into the home folder, and into the current one."""
    os.environ["HOME"] = str(tmp_path_factory.mktemp("home"))
    os.chdir(os.environ["HOME"])
