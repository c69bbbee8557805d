"""Random launches and traffic. ``make soak`` runs the first test for as long as it is asked."""

import itertools
import os
import time

import pytest

from support import device, soak_launches
from support.marks import every_release, needs, slow
from support.request_launches import record
from support.soak_launches import PLAIN
from support.switching_off import switch_off_in_children

_LANES = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1))
_GPU = pytest.mark.skipif(not device.IS_REAL, reason="the race needs a GPU")


def _rounds(launch):
    """A round takes far less time than a start, unless Triton's interpreter has much to do."""
    is_slow = launch["runner"] == "v2" or launch["target"] in ("latent", "recurrent")
    return 6 if is_slow and not device.IS_REAL else 40


@pytest.mark.soak
@pytest.mark.parametrize("lane", range(_LANES))
def test_for_a_while(workshop, lane, request):
    seed, minutes = request.config.getoption("--soak")
    deadline, faults = time.monotonic() + 60 * minutes, []
    drawn = itertools.islice(soak_launches.launches(seed), lane, None, _LANES)
    for count, (launch, own) in enumerate(drawn, 1):
        try:
            soak_launches.assert_nothing_found(workshop, launch, own, rounds=_rounds(launch))
        except AssertionError as fault:
            faults.append(str(fault))
        if time.monotonic() > deadline:
            print(f"Seed {seed}: {count} launches, of which {len(faults)} failed.")
            break
    assert not faults, "\n\n".join(faults)


@every_release
def test_a_short_one(workshop):
    launch = PLAIN | {"drafting": "lookup", "cache": "small", "prefixes": True}
    assert soak_launches.assert_nothing_found(workshop, launch, seed=0, rounds=4)


@pytest.mark.measures
@pytest.mark.parametrize("name", soak_launches.SHORT)
def test_measure(workshop, name, request):
    record(workshop, name, request.config.getoption("--record"), soak_launches.short_result)


def test_every_pair_of_settings_comes_up():
    def pairs(count):
        drawn = itertools.islice(soak_launches.launches(0), count)
        return {x for launch, _ in drawn for x in itertools.combinations(launch.items(), 2)}

    assert pairs(30) == pairs(90)


@slow
@pytest.mark.parametrize(
    ("patch", "settings"),
    [
        pytest.param("plain-sampler", {}, marks=needs("0.11.1", "0.34.0")),
        pytest.param("seeds-v2", {"runner": "v2"}, marks=needs("0.21.0")),
        pytest.param("prompt-logprobs-graphs", {"graphs": True}, marks=needs("0.11.1", "0.34.0")),
        pytest.param(
            "latent-prefills",
            {"target": "latent", "scheduling": "async"},
            marks=needs("0.20.0", "0.24.0"),
        ),
        pytest.param("pending-lengths", {"graphs": True}, marks=[_GPU, needs("0.13.0", "0.30.0")]),
        pytest.param(
            "allowed-tokens-race-v2", {"runner": "v2"}, marks=[_GPU, needs("0.17.0", "0.25.0")]
        ),
    ],
)
def test_it_finds_a_fault_whose_patch_is_off(workshop, monkeypatch, patch, settings):
    switch_off_in_children(patch, monkeypatch)
    outcome = soak_launches.run(workshop, PLAIN | settings, seed=0, rounds=10)
    assert outcome.value.fault if outcome.value else "Soak traffic" in outcome.log
