"""What stock vLLM runs rightly, it runs with the patches on. Each platform's tests import this."""

from dataclasses import replace

import pytest

from support.capabilities import Capability, fault
from support.marks import slow
from support.methods import NGRAM, with_mtp_layer
from support.target_cases import keyed


def _uncounted(workshop):
    return replace(keyed(workshop, "llama"), counts=None)


_OUTSIDE_THE_MATRIX = (
    Capability("no-speculation", _uncounted, {"speculative_config": None}),
    Capability("ngram", _uncounted, {"speculative_config": NGRAM}),
    Capability("mtp", with_mtp_layer),
)


def launches(row, cases, *others):
    """The matrix's native cells are slow here, since the capability tests run them too."""
    native = [case for name, case in cases.items() if row.result(name) == "native"]
    return pytest.mark.parametrize(
        "case",
        [
            *(pytest.param(case, id=case.name) for case in (*_OUTSIDE_THE_MATRIX, *others)),
            *(pytest.param(case, id=case.name, marks=slow) for case in native),
        ],
    )


def assert_no_harm(case, workshop):
    """Returns the patched launch's outcome."""
    pair = case.build(workshop)

    def fault_of(outcome):
        counts = pair.counts or (outcome.value and outcome.value.counts)
        return fault(outcome, replace(pair, counts=counts))

    ours = case.launch(pair, patched=True)
    if found := fault_of(ours):
        assert fault_of(case.launch(pair, patched=False)) == found, ours.log
    return ours
