"""The trainer's forward pass is the oracle's, for a head of any layout, and so is what it saves."""

from dataclasses import replace

import pytest
import torch

from eagle_patch.cli.train.pair import Pair
from eagle_patch.training import config, prediction, shards, vocabulary, weights
from eagle_patch_reference.engine import launch
from support import cases, release  # noqa: F401
from support.capabilities import CAPABILITIES, assert_right
from support.checkpoints import DROP, read, with_draft
from support.head_cases import HEADS
from support.marks import slow
from support.target_cases import attentive
from support.training import states_by_transformers


def fused(workshop):
    pair = attentive(workshop, "llama")
    tensors, names = read(pair.draft)[1], [f"layers.0.self_attn.{x}_proj.weight" for x in "qkv"]
    whole = {"layers.0.self_attn.qkv_proj.weight": torch.cat([tensors[x] for x in names])}
    return with_draft(pair, tensors=dict.fromkeys(names, DROP) | whole)


_CAPABILITIES = (
    *(name for name in CAPABILITIES if name.startswith("layout-")),
    *("every-head-option", "two-layer-head", "own-embedding-and-head", "narrow-head"),
)
_HEADS = (
    *("base_in_rope_parameters", "yarn_with_mscale", "one_sliding_and_one_full_layer"),
    *("specforges_norm_output", "latent_without_a_query_rank", "spare_tensors"),
)
BUILDERS = {x: CAPABILITIES[x].build for x in _CAPABILITIES} | {x: HEADS[x] for x in _HEADS}
BUILDERS["fused"] = fused


def loaded(pair, folder):
    """The head as training starts from it, and the pair's answers."""
    both, paths = Pair.read(str(pair.target), str(pair.draft)), []
    for prompt, answer in zip(pair.prompts, pair.completions, strict=True):
        paths.append(folder / str(len(paths)))
        states = states_by_transformers(pair.target, prompt + answer, both.aux.ids)
        shards.write(paths[-1], prompt, answer, *states)
    targets, own = read(pair.target)[1], weights.read(str(pair.draft))
    embedding = own.get("embed_tokens.weight", targets["model.embed_tokens.weight"])
    counts, everything = torch.zeros(512, dtype=torch.long), shards.read(paths, embedding)
    head = both.head(128)
    model = weights.adapted(head, str(pair.draft), counts, targets["lm_head.weight"], everything)
    saved = config.as_saved(head, len(model.vocabulary), both.target, pair.steps)
    weights.save(model, saved, folder / "head", torch.float32, own.get("embed_tokens.weight"))
    return model, [shards.read([path], embedding) for path in paths], everything


@pytest.mark.skipif(release.within("0.11.1", "0.12.0"), reason="its last drafts are not counted")
@pytest.mark.parametrize("name", BUILDERS)
def test_the_prediction_is_the_oracles(workshop, tmp_path, name):
    pair = BUILDERS[name](workshop)
    expected = sum(len(answer) - 1 for answer in pair.completions) / pair.counts[0]
    for _ in ("as it was published", "as the trainer saves it"):
        model, answers, _ = loaded(pair, tmp_path)
        assert prediction.tokens_per_step(model, answers, pair.steps) == expected > 1.5
        pair = replace(pair, draft=tmp_path / "head")


@slow
@pytest.mark.parametrize("name", BUILDERS)
def test_an_engine_accepts_the_saved_head_as_it_did_the_old(workshop, tmp_path, name):
    loaded(pair := BUILDERS[name](workshop), tmp_path)
    assert_right(launch(replace(pair, draft=tmp_path / "head"), patched=True), pair)


def test_texts_in_one_batch_do_not_see_each_other(workshop, tmp_path):
    model, answers, everything = loaded(attentive(workshop, "llama"), tmp_path)
    apart = [[*model(batch, 3, within=256)] for batch in answers]
    for step, together in enumerate(model(everything, 3, within=256)):
        expected = torch.cat([guesses[step].logits for guesses in apart])
        torch.testing.assert_close(together.logits, expected, atol=1e-3, rtol=1e-3)


def test_a_vocabulary_grows_only_by_what_the_traffic_needs():
    own, counts = torch.tensor([0, 2]), torch.tensor([500, 3, 500, 1, 0])
    assert vocabulary.extended(own, counts).tolist() == [0, 2]
    assert vocabulary.extended(own, counts + torch.tensor([0, 0, 0, 0, 90])).tolist() == [0, 2, 4]
    assert vocabulary.extended(own, torch.tensor([1, 1, 1, 1, 2])).tolist() == [0, 2, 4]


def test_added_tokens_start_as_the_targets_and_the_others_stay(workshop, tmp_path):
    pair = attentive(workshop, "llama")
    before, _, batch = loaded(pair, tmp_path)
    added = next(x for x in range(512) if x not in before.vocabulary)
    counts, lm_head = (
        torch.tensor([added] * 9).bincount(minlength=512),
        read(pair.target)[1]["lm_head.weight"],
    )
    after = weights.adapted(before.head, str(pair.draft), counts, lm_head, batch)
    is_new = after.vocabulary == added
    assert after.lm_head.weight[~is_new].equal(before.lm_head.weight)
    assert torch.cosine_similarity(after.lm_head.weight[is_new], lm_head[added]).item() > 0.999
