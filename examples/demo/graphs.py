"""Runs the demo's two pairs without and with emulated CUDA graphs: ``make demo-graphs``."""

import sys
from pathlib import Path

from transformers import AutoTokenizer

from eagle_patch_reference import engine
from eagle_patch_reference.pairs import Pair
from examples.demo import prompts
from examples.demo.pairs import PAIRS, prepare

_NEW_TOKENS = 32


def main(folder: Path) -> int:
    prepare(folder, list(PAIRS))
    differ = False
    for method, (target, head) in PAIRS.items():
        chats = [[{"role": "user", "content": prompt}] for prompt in prompts.UNSEEN]
        tokenizer = AutoTokenizer.from_pretrained(folder / target)
        rows = tokenizer.apply_chat_template(chats, add_generation_prompt=True)
        pair = Pair(folder / target, folder / head, method, 2, rows, [[0] * _NEW_TOKENS], (0, []))
        results = []
        for name, options in (("eager", {}), ("with graphs", engine.with_graphs())):
            outcome = engine.launch(pair, patched=True, max_num_batched_tokens=512, **options)
            if outcome.error or outcome.replayed != ({"target", "draft"} if options else set()):
                sys.exit(outcome.log)
            drafts, accepted = outcome.value.counts
            print(f"{target}, {method}, {name}: {1 + sum(accepted) / drafts:.3f} tokens per step")
            results.append((outcome.value.completions, outcome.value.counts))
        differ |= results[0] != results[1]
    return int(differ)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
