from dataclasses import replace

import pytest

from eagle_patch import EaglePatchError
from eagle_patch.launch.drafting import LENGTH, LOOKUP, Drafting, chosen_in


@pytest.mark.parametrize(
    ("environment", "is_tuned", "fixed_length", "uses_lookup"),
    [
        ({}, False, None, None),
        ({LENGTH: "", LOOKUP: "0"}, False, None, False),
        ({LENGTH: " Auto\r"}, True, None, None),
        ({LOOKUP: "true"}, True, None, True),
        ({LENGTH: "0", LOOKUP: "1"}, False, 0, True),
    ],
)
def test_what_the_variables_mean(environment, is_tuned, fixed_length, uses_lookup):
    chosen = chosen_in(environment)
    assert (chosen.is_tuned, chosen.fixed_length) == (is_tuned, fixed_length)
    assert chosen.uses_lookup == uses_lookup


@pytest.mark.parametrize(("name", "value"), [(LENGTH, "-1"), (LENGTH, "best"), (LOOKUP, "auto")])
def test_a_bad_value_is_named(name, value):
    with pytest.raises(EaglePatchError, match=f"{name}='{value}'.* Set it to"):
        chosen_in({name: value})


def test_vllms_own_tuning_comes_first():
    assert not replace(Drafting(asks_for_auto=True), vllms_tuning="a table").is_tuned
