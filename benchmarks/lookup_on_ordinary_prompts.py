"""Whether lookup costs tokens per step where little repeats. Arguments: TARGET HEAD.

The head's length is fixed, since ``auto`` would choose another in each run.
"""

import os
import sys

from eagle_patch.cli.bench.prompts import BUILT_IN
from eagle_patch.cli.bench.timing import draft_with
from eagle_patch.launch.drafting import LENGTH
from eagle_patch_reference import engine

_HEADS_LENGTH, _LONGEST, _PROMPTS, _ANSWER = 2, 8, 16, 96
_AS_SERVED = {"dtype": "bfloat16", "enforce_eager": False}


def main(target: str, head: str) -> None:
    os.environ[LENGTH] = str(_HEADS_LENGTH)
    speculative = {"method": "eagle3", "model": head, "num_speculative_tokens": _LONGEST}
    options = {"max_model_len": 256, "max_num_seqs": 8, "skip_tokenizer_init": False}
    llm = engine.start(
        engine.DEFAULTS
        | _AS_SERVED
        | options
        | {"model": target, "speculative_config": speculative}
    )
    chats = [[{"role": "user", "content": prompt}] for prompt in BUILT_IN[:_PROMPTS]]
    rows = llm.get_tokenizer().apply_chat_template(chats, add_generation_prompt=True)
    for name, uses_lookup in (("The head alone", False), ("With lookup", True)):
        draft_with(llm, _HEADS_LENGTH, uses_lookup)
        drafts, accepted = engine.complete(llm, rows, _ANSWER).counts
        print(f"{name}: {1 + sum(accepted) / drafts:.3f} tokens per step", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
