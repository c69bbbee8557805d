"""The batch gives a greedy request the temperature 0, but the rejection sampler looks for -1."""

import sys
from dataclasses import replace

from eagle_patch.core import Call, Contains, Gap, Harm
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.requests.common import BATCH, SAMPLER_MODULE, TEST_DRAFTS
from eagle_patch.patches.upstream import pull
from eagle_patch.seams.views import Runner
from eagle_patch.seams.worker import V1_RUNNER_BUILT


def _test_with_their_mark(call: Call[object]) -> object:
    *others, sampling = call.args
    if not (sampling.all_greedy or sampling.all_random):
        mark = sys.modules[type(call.instance).__module__].GREEDY_TEMPERATURE
        marked = sampling.temperature.masked_fill(sampling.temperature == 0, mark)
        call.args = *others, replace(sampling, temperature=marked)
    return call.proceed()


def _mark_greedy_requests(plan: Plan, runner: Runner) -> None:
    if sampler := getattr(runner, "rejection_sampler", None):  # only the last stage has one
        TEST_DRAFTS.wrap(sampler, _test_with_their_mark)


PATCH = Patch(
    name="greedy-beside-sampled",
    gives="right tokens for a greedy request in a batch with a sampled one",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap(
        ">=0.11.0,<0.11.1",
        Contains(SAMPLER_MODULE, "GREEDY_TEMPERATURE: tl.constexpr = -1")
        & Contains(BATCH, "self.temperature_cpu[req_index] = 0.0"),
    ),
    hooks=(V1_RUNNER_BUILT.on(_mark_greedy_requests), TEST_DRAFTS),
    upstream=pull(27077),
)
