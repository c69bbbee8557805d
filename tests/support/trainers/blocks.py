"""``python -m support.trainers.blocks speculators VARIANT FOLDER``, as for the EAGLE heads.

Our oracle's weights go into speculators' model, which then gives the counts and exports itself.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path

import torch
from safetensors.torch import load_file
from speculators.models import DFlash2DraftModel, DFlashDraftModel, DSparkDraftModel
from speculators.train.checkpointer import SingleGPUCheckpointer
from speculators.train.cli import create_transformer_layer_config

from eagle_patch_reference.models.blocks import IDS, BlockHead
from support.trainers.head import published_target

_MODELS = {"dflash": DFlashDraftModel, "dspark": DSparkDraftModel, "dflash2": DFlash2DraftModel}
#: Longer than the text, since in training a window does not move within the block.
_WINDOW = 200


def theirs(oracle, target, folder):
    full = [i for i, window in enumerate(oracle.windows) if not window]
    layers = create_transformer_layer_config(str(target), 2, "qwen3", "silu", _WINDOW, full)
    layers.intermediate_size, layers.rms_norm_eps = oracle.config["intermediate_size"], 1e-6
    model = _MODELS[oracle.kind].from_training_args(
        layers,
        verifier_name_or_path=str(target),
        draft_vocab_size=len(oracle.lm_head),
        target_layer_ids=list(IDS),
        block_size=oracle.width,
        mask_token_id=oracle.mask_token,
        draft_attn_impl="eager",
        markov_rank=8,
        selector_rank=8,
        selector_top_k=4,
    )
    oracle.save(folder)
    tensors = load_file(folder / "model.safetensors")
    own = {name: x for name, x in tensors.items() if not name.startswith("confidence_head")}
    assert not model.float().load_state_dict(own, strict=False).unexpected_keys
    return model


def guesses(model, oracle, row):
    """By anchor, what each place guesses if those before it were right."""
    tokens, states = oracle.trace.tokens[row, None], oracle.trace.aux(IDS)[row, None]
    count = tokens.shape[1] - oracle.width
    inputs = states, tokens, torch.ones_like(tokens), oracle.trace.final[row, None], 0 * tokens
    hidden, logits, *_ = model._backbone_forward(*inputs, max_anchors=count)
    hidden, logits = (
        x.view(count, oracle.width, -1)[:, -oracle.length :] for x in (hidden, logits)
    )
    previous = tokens[0].unfold(0, oracle.length, 1)[:count]
    if oracle.kind == "dspark":
        logits = logits + model.markov_head.block_bias(
            prev_token_ids=previous, hidden_states=hidden
        )
    if oracle.kind != "dflash2":
        return logits.argmax(-1)
    candidates = logits.topk(4).indices
    scores = model.candidate_selector.score_candidates(logits, hidden, previous, candidates)
    return candidates.gather(-1, scores.argmax(-1, keepdim=True))[..., 0]


@torch.no_grad()
def main(variant, folder):
    kind, _, has_window = variant.partition("-")
    target = published_target(folder / "target", None)
    trace = replace(target.trace, new_tokens=20)
    oracle = BlockHead(kind, trace, windows=(_WINDOW * bool(has_window), 0)).fit(lead=0.5)
    for weight in (*oracle.parameters(), oracle.before, oracle.after, oracle.projection):
        weight.copy_(weight.bfloat16())  # as their export does
    model, is_right = theirs(oracle, target.folder, folder / "ours"), oracle.is_right().cumprod(0)
    for row, start in enumerate(trace.prompt_lengths):
        found = guesses(model, oracle, row)[start : start + trace.new_tokens - 1]
        truth = trace.tokens[row, start + 1 :].unfold(0, oracle.length, 1)[: len(found)]
        assert (found == truth).cumprod(1).T.equal(is_right[:, row, start - 1 :][:, : len(found)])
    texts = {"prompts": trace.prompts, "completions": trace.completions}
    results = {"method": kind.removesuffix("2"), "is_right": is_right.tolist()}
    (folder / "oracle.json").write_text(json.dumps(texts | results))
    optimiser = torch.optim.Adam(model.parameters())
    SingleGPUCheckpointer(folder / "checkpoints").save_checkpoint(model, optimiser, 0)
    (folder / "checkpoints/0").rename(folder / "draft")


main(sys.argv[2], Path(sys.argv[3]))
