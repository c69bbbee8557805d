import os

import pytest

# The vendor's platform runs in place of ours, and uses its torch code where there is no Triton.
for name in ("EAGLE_PATCH_REFERENCE", "TRITON_INTERPRET", "CUDA_VISIBLE_DEVICES"):
    os.environ.pop(name, None)


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """vllm-ascend writes into the home folder."""
    os.environ["HOME"] = str(tmp_path_factory.mktemp("home"))
