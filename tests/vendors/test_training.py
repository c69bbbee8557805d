"""``eagle-patch train``, on the vendor's own platform."""

import json

import pytest

from eagle_patch_reference import engine
from support import vendor
from support.training import assert_trains, learnable

pytestmark = [] if vendor.KEY == "ascend-0.13.0" else pytest.mark.slow
_OF_THE_DEVICE = ("kv_cache_memory_bytes", "additional_config", "kernel_config", "worker_cls")


def test_a_head_is_trained_on_the_targets_states(workshop, tmp_path):
    given = {x: engine.DEFAULTS[x] for x in _OF_THE_DEVICE if x in engine.DEFAULTS}
    values = {k: v if isinstance(v, str) else json.dumps(v) for k, v in given.items()}
    options = (f"--{name.replace('_', '-')}={value}" for name, value in values.items())
    report = assert_trains(learnable(workshop), tmp_path, *options)
    assert "reference" not in report["host"]
