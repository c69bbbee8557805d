"""The server, on the vendor's own platform."""

import json

from eagle_patch_reference import engine
from eagle_patch_reference.server import serve
from support.differential import with_tokenizer
from support.marks import slow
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
