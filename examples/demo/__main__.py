"""python -m examples.demo FOLDER, where FOLDER caches the target and the fitted head."""

import json
import re
import shlex
import sys
import textwrap
from pathlib import Path

from eagle_patch_reference.server import Exited, Server, serve
from examples.demo import prompts
from examples.demo.pairs import PAIRS, prepare

PROMPTS, EPOCHS = 128, 8
_ENOUGH = 1.2


def show_refusal(arguments: list[str], log: Path) -> None:
    try:
        with serve(arguments, {"EAGLE_PATCH": "0"}, log):
            sys.exit("This vLLM runs the pair by itself. The demo is meant for 0.13.0.")
    except Exited as exited:
        refusal = re.search(r"Eagle3 is only supported for .*? models\.", str(exited))
        print(f"  {refusal[0]}" if refusal else sys.exit(f"vLLM failed otherwise: see {log}"))


def chat(server: Server, prompt: str) -> None:
    before = server.counts()
    request = {
        "messages": [{"role": "user", "content": prompt}],
        "temperature": 0,
        "max_tokens": 64,
    }
    text = server.post("/v1/chat/completions", request)["choices"][0]["message"]["content"]
    drafts, accepted = (now - then for now, then in zip(server.counts(), before, strict=True))
    print(f"\n  > {prompt}")
    print(textwrap.fill(text, 96, initial_indent="  ", subsequent_indent="  "))
    print(f"  [{1 + accepted / max(drafts, 1):.2f} tokens per step]")


def main(folder: Path) -> None:
    print("1. SmolLM2-135M-Instruct as a DeepseekV2ForCausalLM, and an EAGLE-3 head for it")
    prepare(folder, ["eagle3"], PROMPTS, EPOCHS)
    target, head = (str(folder / name) for name in PAIRS["eagle3"])
    draft = {"method": "eagle3", "model": head, "num_speculative_tokens": 2}
    arguments = [target, "--speculative-config", json.dumps(draft)]
    arguments += ["--enforce-eager", "--dtype", "float32", "--max-model-len", "512"]
    arguments += ["--max-num-batched-tokens", "512", "--max-num-seqs", "4"]

    print(f"\n2. Stock vLLM refuses the pair\n  $ vllm serve {shlex.join(arguments)}")
    show_refusal(arguments, folder / "stock.log")

    print("\n3. The same command with EAGLE_PATCH=1, on prompts that the head has not seen")
    try:
        with serve(arguments, {"EAGLE_PATCH": "1"}, folder / "patched.log") as server:
            for prompt in prompts.UNSEEN:
                chat(server, prompt)
            drafts, accepted = server.counts()
    except Exited:
        sys.exit(f"The server did not start: see {folder / 'patched.log'}")
    per_step = 1 + accepted / max(drafts, 1)
    print(f"\n{accepted} draft tokens accepted in {drafts} steps: {per_step:.2f} tokens per step.")
    if per_step <= _ENOUGH:
        sys.exit(f"That is too few: more than {_ENOUGH} was expected.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve() if len(sys.argv) == 2 else sys.exit(__doc__))
