"""Saves SmolLM2-135M-Instruct under other architectures, and fits a head to each."""

import time
from collections.abc import Sequence
from pathlib import Path

from eagle_patch_ops.linear import HAS_BFLOAT16
from examples.demo import prompts

#: The target and the head that each method gets, as folders.
PAIRS = {"eagle3": ("deepseek", "eagle3-head"), "eagle": ("qwen2", "eagle1-head")}
_NEW_TOKENS = 112
#: As many prompts and epochs as take two cores about three minutes.
_PROMPTS, _EPOCHS = (512, 3) if HAS_BFLOAT16 else (256, 3)


def prepare(folder: Path, methods: Sequence[str]) -> None:
    """Whatever ``folder`` has from the same settings is kept."""
    stamps = {method: folder / PAIRS[method][1] / "fitted-with" for method in methods}
    settings = f"{_PROMPTS} prompts, {_NEW_TOKENS} tokens, {_EPOCHS} epochs\n"
    missing = [
        m for m, stamp in stamps.items() if not stamp.exists() or stamp.read_text() != settings
    ]
    if not missing:
        print(f"  cached in {folder}")
        return
    from examples.demo import answers, target, training

    model, tokenizer = target.load()
    started = time.monotonic()
    answered = answers.answer(model, tokenizer, prompts.training(_PROMPTS), _NEW_TOKENS)
    print(f"  answering took {time.monotonic() - started:.0f} s")
    for method in missing:
        target_name, head_name = PAIRS[method]
        target.save_as(target_name, model, tokenizer, folder / target_name)
        stamps[method].unlink(missing_ok=True)
        started = time.monotonic()
        training.fit(model, answered, method, _EPOCHS).save(folder / head_name)
        print(f"  fitting {head_name} took {time.monotonic() - started:.0f} s")
        stamps[method].write_text(settings)
