"""The server and the soak, on the vendor's own platform."""

import json
import random

import pytest

from eagle_patch.launch.drafting import LOOKUP
from eagle_patch_reference import engine, soak
from eagle_patch_reference.process import in_child
from eagle_patch_reference.server import serve
from support.differential import with_tokenizer
from support.marks import slow
from support.soak_launches import answer_alone, search
from support.target_cases import attentive

pytestmark = slow


def test_vllm_serve(workshop, tmp_path):
    pair = attentive(workshop, "deepseek_v3")
    options = engine.arguments(pair, tokenizer=with_tokenizer(workshop)["tokenizer"])
    command = [options.pop("model"), "--enforce-eager"]
    for name, value in options.items():
        if not isinstance(value, bool):
            text = json.dumps(value) if isinstance(value, dict) else str(value)
            command += f"--{name.replace('_', '-')}", text
    request = {"temperature": 0, "max_tokens": len(pair.completions[0]), "ignore_eos": True}
    request |= {"prompt": pair.prompts, "return_token_ids": True}
    with serve(command, {"EAGLE_PATCH": "1"}, tmp_path / "log", on_reference=False) as server:
        choices = server.post("/v1/completions", request)["choices"]
        counts = server.counts()
    assert [choice["token_ids"] for choice in choices] == pair.completions
    assert counts == (pair.counts[0], sum(pair.counts[1]))


@pytest.mark.parametrize(("family", "lookup"), [("llama", "1"), ("deepseek_v3", "0")])
def test_a_short_soak(workshop, family, lookup):
    """Greedy and with few options, as most of the vendors' sampling kernels have no stand-in."""
    pair, rng = attentive(workshop, family), random.Random(0)
    kept = {"temperature", "detokenize", "max_tokens", "stop_token_ids", "logprobs"}
    traffics = [
        [x for x in traffic if x.settings.keys() <= kept and not x.settings["temperature"]]
        for traffic in (soak.draw_traffic(rng, pair, 56, rounds_off=False) for _ in range(24))
    ]
    options = {"max_model_len": 56, "enable_prefix_caching": False}
    env = {"VLLM_ENABLE_V1_MULTIPROCESSING": "0", "EAGLE_PATCH": "0"}
    plain = engine.arguments(pair, speculative_config=None, **options)
    alone = in_child(answer_alone, plain, list(filter(None, traffics)), env=env)
    assert alone.value, alone.log
    ours = engine.arguments(pair, **options | {"max_num_batched_tokens": 24})
    outcome = in_child(
        search, ours, alone.value, False, env=env | {"EAGLE_PATCH": "1", LOOKUP: lookup}
    )
    assert outcome.value, outcome.log
    assert not outcome.value.fault and outcome.value.accepted, outcome.value
