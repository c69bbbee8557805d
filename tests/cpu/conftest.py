import pytest

from support import cpu_build

if cpu_build.ROW is None:
    pytest.exit("These tests need vLLM's CPU build. Run `make test VLLM=cpu-0.13.0`.")
cpu_build.set_up()
