"""Qwen's vision models, which have three positions for each token, and Kimi-K2.5."""

from dataclasses import replace

import numpy
import pytest
from PIL import Image

from eagle_patch_reference import engine
from eagle_patch_reference.process import in_child
from support import vision_models
from support.capabilities import assert_right
from support.checkpoints import with_draft
from support.marks import needs, slow
from support.target_cases import keyed

OPTIONS = {"skip_tokenizer_init": False, "limit_mm_per_prompt": {"image": 1, "video": 0}}
MODELS = {
    "qwen2.5-vl": (vision_models.inside_qwen2_5_vl, "qwen2", {}),
    "qwen3-vl-moe": (
        *(vision_models.inside_qwen3_vl_moe, "qwen3_moe"),
        {"norm_topk_prob": True, "head_dim": 32},
    ),
}
GRAPHS = pytest.param(True, marks=slow, id="graphs")


def vision_pair(workshop, model, head):
    convert, family, config = MODELS[model]
    text = workshop.target(family, **config)
    pair = workshop.attentive(text, text.eagle3_head())
    pair = replace(pair, target=workshop.once(convert, (pair.target,), {}, key=pair.target))
    return (
        pair if head == "plain" else with_draft(pair, config={"rope_scaling": vision_models.MROPE})
    )


CASES = [
    pytest.param("qwen2.5-vl", "plain"),
    pytest.param("qwen2.5-vl", "mrope", marks=[slow, needs("0.11.1")]),
    pytest.param("qwen3-vl-moe", "plain", marks=[slow, needs("0.11.0")]),
]


@pytest.mark.parametrize("graphs", [pytest.param(False, id="eager"), GRAPHS])
@pytest.mark.parametrize(("model", "head"), CASES)
def test_text(workshop, model, head, graphs):
    pair = vision_pair(workshop, model, head)
    options = OPTIONS | (engine.with_graphs() if graphs else {})
    assert_right(engine.launch(pair, patched=True, **options), pair)


def answer_about_a_picture(options):
    """Its tokens, the number of drafts, and whether each attention call's last key was in place."""
    from vllm import SamplingParams

    from eagle_patch_reference.platform.attention import DenseImpl

    llm, forward, in_place = engine.start(options), DenseImpl.forward, []

    def watched(impl, layer, query, key, value, cache, batch, *args, **kwargs):
        page, offset = divmod(int(batch.lengths[0]) - 1, cache.shape[2])
        wanted = batch.pages[0, page] * cache.shape[2] + offset
        in_place.append(bool(batch.slots[batch.query_starts[1] - 1] == wanted))
        return forward(impl, layer, query, key, value, cache, batch, *args, **kwargs)

    DenseImpl.forward = watched
    text = " ".join(map(str, range(10, 20)))
    pixels = numpy.random.default_rng(0).integers(0, 255, (32, 32, 3), dtype="uint8")
    prompt = {
        "prompt": f"{text} {vision_models.PICTURE} {text}",
        "multi_modal_data": {"image": Image.fromarray(pixels)},
    }
    (output,) = llm.generate(prompt, SamplingParams(temperature=0, max_tokens=12, ignore_eos=True))
    return list(output.outputs[0].token_ids), engine.counters(llm)[1], in_place


@slow
@pytest.mark.parametrize(("model", "head"), CASES)
def test_after_a_picture_the_drafts_keys_go_to_their_own_slots(workshop, model, head):
    def run(patched, **options):
        env = {"EAGLE_PATCH": str(int(patched)), "VLLM_ENABLE_V1_MULTIPROCESSING": "0"}
        arguments = engine.arguments(pair, **OPTIONS | options)
        outcome = in_child(answer_about_a_picture, arguments, env=env)
        assert outcome.error is None, outcome.log
        return outcome.value

    pair = vision_pair(workshop, model, head)
    tokens, drafts, in_place = run(True)
    assert drafts and in_place and all(in_place)
    assert tokens == run(False, speculative_config=None)[0]


@slow
@needs("0.17.0")
def test_kimi_k25(workshop):
    pair = keyed(workshop, "deepseek_v3")
    pair = replace(pair, target=vision_models.inside_kimi_k25(pair.target))
    options = {"trust_remote_code": True, "language_model_only": True, "skip_tokenizer_init": False}
    env = {"HF_MODULES_CACHE": str(workshop.folder("modules"))}
    assert_right(engine.launch(pair, patched=True, env=env, **options), pair)
