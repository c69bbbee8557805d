"""Launches a tiny model of a text architecture, and compares what its head is fed with
Transformers' hidden states."""

import ast
import re
import shutil
from contextlib import suppress

import torch

from eagle_patch_reference import engine
from eagle_patch_reference.models.heads import Eagle3Head
from eagle_patch_reference.pairs import Pair, head_config
from eagle_patch_reference.process import in_child
from support.capabilities import gist
from support.release import INSTALL

IDS = (1, 2, 3)
_PROMPT = list(range(7, 400, 33))
_TABLES = "_TEXT_GENERATION_MODELS", "_TRANSFORMERS_SUPPORTED_MODELS"
#: Relative. A wrong rule, or the next layer, is off by tenths.
_TOLERANCE = {"float32": 2e-3, "float16": 3e-2}
#: Their kernels refuse float32.
_IN_FLOAT16 = "qwen3_next", "qwen3_5_text", "qwen3_5_moe_text", "olmo_hybrid"
#: How vLLM itself declines, once the weights have loaded.
_REFUSALS = "NotImplementedError: Mamba with", "ImportError: Transformers modeling backend"
_IN_PROCESS = {"VLLM_ENABLE_V1_MULTIPROCESSING": "0"}


def known_to_both():
    """By architecture, its model type."""
    from transformers.models.auto.modeling_auto import (
        MODEL_FOR_CAUSAL_LM_MAPPING_NAMES as MODEL_TYPES,
    )

    listed = {
        key.value
        for node in INSTALL.code.tree("vllm.model_executor.models.registry").body
        if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", None) in _TABLES
        for key in node.value.keys
    }
    by_name = {name: kind for kind, name in sorted(MODEL_TYPES.items(), key=_likeness)}
    return {name: by_name[name] for name in sorted(listed & by_name.keys())}


def _likeness(entry):
    """Several model types may share a class. Its own is the one that it is named after."""
    kind, name = entry
    return name.lower().startswith(kind.split("_")[0]), kind


def measure(model_type, folder):
    """A cell of the matrix."""
    pair = Pair(folder / "target", folder / "draft", "eagle3", 1, [_PROMPT], [], (0, []))
    try:
        return _measure(model_type, pair)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _measure(model_type, pair):
    dtype = "float16" if model_type in _IN_FLOAT16 else "float32"
    built = in_child(_build, model_type, pair, dtype, env={}, timeout=60)
    if built.error:
        print(built.log)
        return {"result": "not built", "reason": gist(built.error)}
    work, tolerance = (pair, dtype, built.value), _TOLERANCE[dtype]
    got = in_child(_off_by_states, *work, env=_IN_PROCESS | {"EAGLE_PATCH": "1"})
    if not got.error and got.value < tolerance:
        return {"result": "right"}
    print(got.log)
    control = in_child(_off_by_logprobs, *work, env=_IN_PROCESS)
    print(control.log)
    if control.error or control.value > tolerance:
        cause = gist(control.error) if control.error else "its logits are not Transformers'"
        return {"result": "not run", "reason": f"Without a draft: {cause}"}
    if refusal := re.search(r"will not guess: (.*?)\. Describe", got.error or ""):
        return {"result": "refused", "reason": refusal[1]}
    if got.error and (not got.began_loading or got.error.startswith(_REFUSALS)):
        return {"result": "refused", "reason": gist(got.error)}
    return {"result": "wrong", "reason": gist(got.error or f"off by {got.value:.1%}")}


def _build(model_type, pair, dtype):
    from transformers import AutoModelForCausalLM

    from support.tiny_configs import VOCABULARY, WIDTH, tiny_config

    config = tiny_config(model_type)
    with suppress(NotImplementedError), torch.device("meta"):  # some read a value as they start
        size = AutoModelForCausalLM.from_config(config).num_parameters()
        assert size < 1e8, "it has sizes that were not cut down"
    torch.manual_seed(0)
    model = AutoModelForCausalLM.from_config(config).float().eval().requires_grad_(False)
    output = model(torch.tensor([_PROMPT]), use_cache=False, output_hidden_states=True)
    model.to(getattr(torch, dtype)).save_pretrained(pair.target)
    embedding = torch.zeros(VOCABULARY, WIDTH)
    head = head_config(embedding) | {"eagle_aux_hidden_state_layer_ids": list(IDS)}
    Eagle3Head(head, embedding, torch.arange(VOCABULARY)).save(pair.draft)
    states = [output.hidden_states[i][0].tolist() for i in IDS]
    return states, output.logits[0, -1].log_softmax(-1).tolist()


def _off_by_states(pair, dtype, wanted):
    from vllm.model_executor.models.llama_eagle3 import Eagle3LlamaForCausalLM as Head

    llm = engine.start(engine.arguments(pair, dtype=dtype))
    fed, combine = [], Head.combine_hidden_states
    Head.combine_hidden_states = lambda head, x: fed.append(x.clone()) or combine(head, x)
    engine.complete(llm, pair.prompts, 3)
    return max(map(_off_by, fed[0][: len(_PROMPT)].chunk(len(IDS), -1), wanted[0]))


def _off_by_logprobs(pair, dtype, wanted):
    from vllm import SamplingParams

    llm = engine.start(engine.arguments(pair, dtype=dtype, speculative_config=None))
    sampling = SamplingParams(temperature=0, max_tokens=3, logprobs=20, detokenize=False)
    top = llm.generate({"prompt_token_ids": _PROMPT}, sampling)[0].outputs[0].logprobs[0]
    return max(abs(entry.logprob - wanted[1][token]) for token, entry in top.items())


def _off_by(got, wanted):
    wanted = torch.tensor(wanted)
    return float((got - wanted).norm() / wanted.norm())
