"""The demo pair on vLLM's CPU build, against stock vLLM. The argument is the demo's folder."""

import shutil
import sys
from pathlib import Path

from safetensors.torch import load_file, save_file

from eagle_patch.cli.bench.prompts import BUILT_IN
from examples.demo import prompts, race
from examples.demo.pairs import prepare
from examples.demo.race import MATMUL, STOCK, Result

_BUILT_IN = list(map(str, BUILT_IN))
STOCKS = STOCK, race.in_float32(STOCK)


def useless_copy(head: Path) -> Path:
    """With its lm_head reversed, it costs the same and is never accepted."""
    copy = head.with_name("useless-head")
    shutil.copytree(head, copy, dirs_exist_ok=True)
    tensors = load_file(head / "model.safetensors")
    tensors["lm_head.weight"] = tensors["lm_head.weight"].flip(0)
    save_file(tensors, copy / "model.safetensors")
    return copy


def report(title: str, results: dict[str, Result]) -> None:
    stock, plain = max(results[x.name].speed for x in STOCKS), results[MATMUL.name]
    print(f"\n{title:30} tokens/s  /stock  /matmul  tokens/step  ms/step  /matmul  same answers")
    for name, x in results.items():
        same = sum(a == b for a, b in zip(x.answers, plain.answers, strict=True))
        print(
            f"{name:30} {x.speed:8.1f} {x.speed / stock:7.2f} {x.speed / plain.speed:8.2f}",
            f"{x.tokens_per_step:12.2f} {x.step_milliseconds:8.1f}",
            f"{x.step_milliseconds / plain.step_milliseconds:8.2f}  {same} of {len(x.answers)}",
            flush=True,
        )


def main(folder: Path) -> None:
    target, head = prepare(folder)
    launches = (
        *(*STOCKS, MATMUL, race.with_head(head), race.with_head(head, "two draft tokens", 2)),
        race.with_head(useless_copy(head), "a useless head"),
    )
    print(f"On {race.processor()}")
    with race.running(target, launches) as servers:
        report("General prompts", race.race(servers, _BUILT_IN[:12]))
        report("Editing prompts", race.race(servers, prompts.EDITING))
        report("8 requests", race.race(servers, _BUILT_IN[:16], at_once=8))
        # One batch lasts a few seconds, and its time varies by a fifth.
        report("32 requests", race.race(servers, _BUILT_IN[:32] * 3, at_once=32))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
