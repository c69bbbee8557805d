"""Whether sampling with drafts keeps the target's distribution."""

from types import SimpleNamespace

import torch

from benchmarks import general_pair, load
from eagle_patch.launch.drafting import LENGTH, LOOKUP
from eagle_patch_reference import engine
from eagle_patch_reference.process import in_child
from support import draft_oracle

PROMPT, SAMPLES, NEW_TOKENS, TEMPERATURE = [5, 6, 7], 192, 8, 0.06
_OF_THE_PLATFORM = "distributed_executor_backend", "compilation_config"


def built(workshop, family):
    work = workshop, family, load.context(1)
    return workshop.once(general_pair.build, work, {}, key=work[1:])


def sample(target, speculative_config, to_look_up):
    from vllm import SamplingParams

    if to_look_up:
        draft_oracle.remember(SimpleNamespace(prompts=[to_look_up], completions=[[]]))
    # Lookup searches for only a few requests in each step.
    options = {"dtype": "float32", "enforce_eager": True, "max_num_seqs": 8 if to_look_up else 64}
    options |= {"speculative_config": speculative_config, "disable_log_stats": False}
    options["skip_tokenizer_init"] = True
    shared = {k: v for k, v in engine.DEFAULTS.items() if k in _OF_THE_PLATFORM}
    llm = engine.start(shared | options | {"model": str(target), "seed": 0})
    # With seeds of their own, the requests would not reach the rejection sampler.
    settings = SamplingParams(temperature=TEMPERATURE, max_tokens=NEW_TOKENS, detokenize=False)
    outputs = llm.generate([{"prompt_token_ids": PROMPT}] * SAMPLES, settings, use_tqdm=False)
    counts = {m.name: m.value for m in llm.get_metrics() if hasattr(m, "value")}
    share = (
        counts["vllm:spec_decode_num_accepted_tokens"] / counts["vllm:spec_decode_num_draft_tokens"]
    )
    return [PROMPT + list(output.outputs[0].token_ids) for output in outputs], share


def deviation(logits, chosen, temperature):
    """In standard deviations: how often the likeliest, second and third token were chosen."""
    top = (logits / temperature).softmax(-1).flatten(0, 1).topk(3)
    surplus = (top.indices == chosen.flatten()[:, None]).sum(0) - top.values.sum(0)
    return (surplus.abs() / (top.values * (1 - top.values)).sum(0).sqrt()).max()


def greedy_text(pair):
    text = list(PROMPT)
    for _ in range(2 * NEW_TOKENS):
        text.append(int(pair.logits([text])[0, -1].argmax()))
    return text


def assert_the_targets(pair, source):
    """``source`` is that of the drafts: ``head`` or ``lookup``."""
    # In one process, the batches and so the draws are the same in every run.
    env, to_look_up = {"EAGLE_PATCH": "1", "VLLM_ENABLE_V1_MULTIPROCESSING": "0"}, None
    if source == "lookup":
        env, to_look_up = env | {LENGTH: "0", LOOKUP: "1"}, greedy_text(pair)
    outcome = in_child(sample, pair.target, pair.speculative_config, to_look_up, env=env)
    assert outcome.error is None, outcome.log
    rows, accepted_share = outcome.value
    assert 0.1 < accepted_share < 0.8, "it must both accept and reject"
    # The first token comes from the prompt's step, with no draft.
    logits = pair.logits(rows)[:, len(PROMPT) : -1]
    chosen = torch.tensor(rows)[:, len(PROMPT) + 1 :]
    assert deviation(logits, chosen, TEMPERATURE) < 3.5
    for wrong in (0.7, 1.4):
        assert deviation(logits, chosen, wrong * TEMPERATURE) > 3.5, "the test has no power"
