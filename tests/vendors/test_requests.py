"""The requests of ``engine/test_requests.py``, through the vendor's own sampler."""

import pytest

from support import vendor
from support.marks import slow
from support.request_launches import LAUNCHES, assert_as_recorded, record

pytestmark = pytest.mark.skipif(vendor.KEY != "ascend-0.13.0", reason="one package is compared")
#: Their kernels for adapters have no stand-in.
THEIRS = [name for name in LAUNCHES if "-v1-" in name and not name.startswith("lora")]


@slow
@pytest.mark.parametrize("name", THEIRS)
def test_the_same_answers(workshop, name):
    assert_as_recorded(workshop, name)


@pytest.mark.measures
@pytest.mark.parametrize("name", THEIRS)
def test_measure(workshop, name, request):
    record(workshop, name, request.config.getoption("--record"))
