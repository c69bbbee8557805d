"""Runs the demo's pair without and with emulated CUDA graphs: ``make demo-graphs``."""

import sys
from pathlib import Path

from transformers import AutoTokenizer

from eagle_patch_reference import engine
from eagle_patch_reference.pairs import Pair
from examples.demo import prompts
from examples.demo.pairs import HEAD, TARGET

_NEW_TOKENS = 32


def main(folder: Path) -> int:
    if not (folder / HEAD).exists():
        sys.exit("Run `make demo` first.")
    chats = [[{"role": "user", "content": prompt}] for prompt in prompts.UNSEEN]
    tokenizer = AutoTokenizer.from_pretrained(folder / TARGET)
    rows = tokenizer.apply_chat_template(chats, add_generation_prompt=True)
    pair = Pair(folder / TARGET, folder / HEAD, "eagle3", 2, rows, [[0] * _NEW_TOKENS], (0, []))
    results = []
    for name, options in (("eager", {}), ("with graphs", engine.with_graphs())):
        outcome = engine.launch(pair, patched=True, max_num_batched_tokens=512, **options)
        if outcome.error or outcome.replayed != ({"target", "draft"} if options else set()):
            sys.exit(outcome.log)
        drafts, accepted = outcome.value.counts
        print(f"{name}: {1 + sum(accepted) / drafts:.3f} tokens per step")
        results.append((outcome.value.completions, outcome.value.counts))
    return int(results[0] != results[1])


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
