"""MTP and n-gram get the fixes for requests, and the metrics. MTP also gets lookup."""

from dataclasses import replace

import pytest

from eagle_patch.launch.drafting import LENGTH, LOOKUP
from eagle_patch_reference import engine
from eagle_patch_reference.process import in_child
from support import release, request_inputs
from support.differential import answers, difference, option_batches, with_tokenizer
from support.marks import every_release, needs, slow
from support.methods import NGRAM, with_mtp_layer
from support.target_cases import attentive

RUNNER = next(iter(release.RUNNERS.values()))
SOME = "seed", "logit-bias", "allowed-tokens", "frequency-penalty", "logprobs"


def launch_of(workshop, method):
    if method == "ngram":
        return attentive(workshop, "qwen2"), {"speculative_config": NGRAM}
    return replace(with_mtp_layer(workshop, attentive(workshop, "deepseek_v3")), steps=2), {}


@pytest.mark.parametrize("method", ["ngram", "mtp"])
@pytest.mark.parametrize("only", [SOME, pytest.param(None, marks=slow)], ids=["some", "all"])
def test_the_same_answers(workshop, method, only):
    pair, own = launch_of(workshop, method)
    every = option_batches(pair, request_inputs.fields(workshop))
    # These two need options of the launch.
    names = only or every.keys() - {"thinking-budget", "traced-tokens"}
    batches = {name: every[name] for name in sorted(names)}
    options = with_tokenizer(workshop) | {"env": RUNNER}
    wanted = answers(pair, batches, draft=False, **options)
    got = answers(pair, batches, draft=True, **options | own)
    found = {x: difference(batches[x], got[x], wanted[x]) for x in batches if not wanted[x].error}
    assert found == dict.fromkeys(only or found) and any(x.drafts for x in got.values())


def repeat_a_token(arguments):
    """The metrics after a request that can only repeat its prompt."""
    from vllm import SamplingParams

    llm = engine.start(arguments)
    params = SamplingParams(temperature=0, max_tokens=30, detokenize=False, logit_bias={7: 100})
    [output] = llm.generate({"prompt_token_ids": [7] * 8}, params)
    assert list(output.outputs[0].token_ids) == [7] * 30
    return {
        x.labels["source"]: x.value
        for x in llm.get_metrics()
        if x.name == "vllm:eagle_patch_accepted_tokens"
    }


@every_release
@needs("0.11.1")
@pytest.mark.parametrize(("method", "source"), [("ngram", "head"), ("mtp", "lookup")])
def test_the_metrics_and_lookup(workshop, method, source):
    pair, own = launch_of(workshop, method)
    env = RUNNER | {"EAGLE_PATCH": "1", LOOKUP: "1", LENGTH: "1"}
    outcome = in_child(repeat_a_token, engine.arguments(pair, **own), env=env)
    assert outcome.value and outcome.value[source] >= 15, outcome.log
