"""On the reference platform, and on platforms of the shapes that vendors give theirs."""

import re
from functools import partial

from eagle_patch import matrix
from eagle_patch_reference import engine
from eagle_patch_reference.process import in_child
from support import plugins, release
from support.capabilities import Capability, assert_right
from support.cases import CAPABILITIES
from support.marks import every_release, needs
from support.methods import with_mtp_layer
from support.no_harm import assert_no_harm, launches
from support.target_cases import attentive


def llama(workshop):
    return attentive(workshop, "llama")


@every_release
@launches(matrix.load()[release.row_name()], CAPABILITIES)
def test_what_stock_runs_we_run(workshop, case):
    assert_no_harm(case, workshop)


@needs("0.13.0", "0.24.0")
def test_a_platform_whose_runner_is_its_own(workshop):
    options = {"worker_cls": "support.own_runner.Worker", "async_scheduling": False}
    outcome = assert_no_harm(Capability("", llama, options), workshop)
    assert_right(outcome, llama(workshop))
    assert "has its own code where these would act: " in outcome.log
    assert "needs the patch" not in outcome.log


def ask_for_options(arguments):
    from vllm import SamplingParams
    from vllm.platforms import current_platform

    current_platform.__class__ = type("Theirs", (type(current_platform),), {"__module__": "theirs"})
    options = SamplingParams(logit_bias={1: 100}, frequency_penalty=1)
    return bool(engine.start(arguments).generate({"prompt_token_ids": [1, 2]}, options))


@needs("0.11.1", "0.34.0")
def test_an_unknown_platform_keeps_vllms_refusal_of_what_it_might_ignore(workshop):
    arguments = engine.arguments(llama(workshop), async_scheduling=True)
    outcome = in_child(ask_for_options, arguments, env={"EAGLE_PATCH": "1"})
    assert re.search("spec(ulative)? decoding", outcome.error) and "support" in outcome.error


@needs("0.16.0", "0.34.0")
def test_a_drafter_that_overrides_through_a_second_base(workshop):
    options = {"prepare": partial(plugins.drafter, "has two bases"), "env": release.RUNNERS["v1"]}
    for build in (llama, with_mtp_layer):
        outcome = assert_no_harm(Capability("", build, options), workshop)
        assert outcome.error is None, outcome.log
        assert {"dummy_run", "prepare_next_token_ids_padded"} <= plugins.overrides_in(outcome.log)
