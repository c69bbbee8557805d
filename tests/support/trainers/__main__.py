"""``python -m support.trainers TRAINER VARIANT FOLDER`` writes a target, a head and the oracle."""

import importlib
import json
import sys
from pathlib import Path

import torch

from eagle_patch_reference.models import fitting
from eagle_patch_reference.pairs import DEFAULT_IDS
from support.trainers import VARIANTS
from support.trainers.head import published_target


def main(trainer, variant, folder):
    options = dict(VARIANTS[trainer][variant])
    steps = options.pop("steps", 3)
    target = published_target(folder / "target", options.pop("scaling", None))
    trace, states = target.trace, target.trace.aux(DEFAULT_IDS)
    head = importlib.import_module(f"support.trainers.by_{trainer}").Head(target, **options)
    fitting.fit_with_attention(head, trace, states, steps, share=0.7)
    with torch.no_grad():
        guesses = head.vocabulary[head(trace.tokens, states, steps).argmax(-1)]
    ahead = torch.stack([trace.tokens.roll(-step - 2, dims=1) for step in range(steps)])
    oracle = {
        "prompts": trace.prompts,
        "completions": trace.completions,
        "is_right": (guesses == ahead).tolist(),
    }
    (folder / "oracle.json").write_text(json.dumps(oracle))
    head.export(folder / "draft")


main(*sys.argv[1:3], Path(sys.argv[3]))
