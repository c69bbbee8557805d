"""python -m examples.demo FOLDER, where FOLDER caches the target and the trained head."""

import json
import re
import shlex
import sys
import textwrap
from pathlib import Path

from eagle_patch_reference.server import Exited
from examples.demo import prompts, race
from examples.demo.pairs import prepare
from examples.demo.race import MATMUL, STOCK, Launch, Result

_PROMPTS = {"general prompts": prompts.UNSEEN, "editing prompts": prompts.EDITING}


def show_refusal(target: Path, head: Path) -> None:
    config = {"method": "eagle3", "model": str(head), "num_speculative_tokens": 2}
    stock = Launch("refused", ("--speculative-config", json.dumps(config)))
    print(f"  $ vllm serve {shlex.join(stock.arguments(target))}")
    try:
        with stock.serve(target):
            sys.exit("This vLLM runs the pair by itself. The demo is meant for 0.13.0.")
    except Exited as exited:
        refusal = re.search(r"Eagle3 is only supported for .*? models\.", str(exited))
        print(f"  {refusal[0]}" if refusal else sys.exit(f"vLLM failed: see {stock.log(target)}"))


def show_table(ours: str, results: list[dict[str, Result]]) -> None:
    def row(title: str, cells: list[str]) -> None:
        print(f"  {title:32}", *(f"{cell:>16}" for cell in cells))

    def gain(title: str, faster: str, slower: str) -> None:
        row(title, [f"{x[faster].speed / x[slower].speed:.2f}x" for x in results])

    row("Tokens per second", list(_PROMPTS))
    for name in (STOCK.name, MATMUL.name, ours):
        row(name, [f"{x[name].speed:.1f}" for x in results])
    print()
    gain("Speed-up over stock vLLM", ours, STOCK.name)
    gain("  the matmul's part", MATMUL.name, STOCK.name)
    gain("  speculation's part", ours, MATMUL.name)
    row("Tokens per step", [f"{x[ours].tokens_per_step:.2f}" for x in results])
    pairs = [list(zip(x[ours].answers, x[MATMUL.name].answers, strict=True)) for x in results]
    row(
        "Answers that drafts left alone",
        [f"{sum(a == b for a, b in x)} of {len(x)}" for x in pairs],
    )


def main(folder: Path) -> None:
    print("1. SmolLM2-135M-Instruct as a DeepseekV2ForCausalLM, and an EAGLE-3 head for it")
    target, head = prepare(folder)
    ours = race.with_head(head)

    print("\n2. Stock vLLM refuses the pair")
    show_refusal(target, head)

    switches = " ".join(map("=".join, ours.env.items()))
    print("\n3. A server with eagle-patch and the head, and two without a head")
    print(f"  $ {switches} vllm serve {shlex.join(ours.arguments(target))}")
    with race.running(target, [ours, STOCK, MATMUL]) as servers:
        print("\n4. They take turns at prompts that the head has not seen", flush=True)
        results = [race.race(servers, asked) for asked in _PROMPTS.values()]
    print(f"\n  > {prompts.UNSEEN[0]}")
    print(textwrap.indent(textwrap.fill(results[0][ours.name].answers[0], 94), "  "))
    print(f"\nvLLM's CPU build in bfloat16, on {race.processor()}\n")
    show_table(ours.name, results)
    if any(x[ours.name].speed <= x[STOCK.name].speed for x in results):
        sys.exit("\neagle-patch was not the faster. Was the machine busy?")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve() if len(sys.argv) == 2 else sys.exit(__doc__))
