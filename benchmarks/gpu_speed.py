"""SmolLM2-1.7B-Instruct on an NVIDIA GPU, against stock vLLM with a head and without one.

The arguments are a folder for the head, and optionally a copy of the model.
"""

import shutil
import sys
from dataclasses import replace
from pathlib import Path

from huggingface_hub import snapshot_download

from eagle_patch.cli.bench.prompts import BUILT_IN
from eagle_patch.training.general_prompts import general_prompts
from examples.demo import pairs, prompts, race
from examples.demo.race import STOCK, Launch, Result

MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
_BUILT_IN = list(map(str, BUILT_IN))
_FILES = ["*.json", "*.txt", "model*.safetensors"]
#: All the servers share the GPU.
_SHARE = "--gpu-memory-utilization", "0.08", "--kv-cache-memory-bytes", str(2 << 30)


def prepare(folder: Path, model_name: str) -> None:
    snapshot = (
        model_name
        if Path(model_name).is_dir()
        else snapshot_download(model_name, allow_patterns=_FILES)
    )
    shutil.copytree(snapshot, folder / "target", dirs_exist_ok=True)
    command = pairs.train_command(folder, "target", "head", general_prompts())
    pairs.run([*command, "--max-tokens", "112", "--max-model-len", "512"], folder)


def on_runner(launch: Launch, runner: int) -> Launch:
    env = {**launch.env, "VLLM_USE_V2_MODEL_RUNNER": str(runner - 1)}
    return Launch(f"V{runner}, {launch.name}", (*launch.options, *_SHARE), env)


def report(title: str, results: dict[str, Result]) -> None:
    print(f"\n{title:36} tokens/s  /stock  tokens/step  ms/step  same answers")
    for name, x in results.items():
        stock = results[f"{name.partition(',')[0]}, {STOCK.name}"]
        same = sum(a == b for a, b in zip(x.answers, stock.answers, strict=True))
        print(
            f"{name:36} {x.speed:8.0f} {x.speed / stock.speed:7.2f} {x.tokens_per_step:12.2f}",
            f"{x.step_milliseconds:8.2f}  {same} of {len(x.answers)}",
            flush=True,
        )


def main(folder: Path, model_name: str = MODEL) -> None:
    if not (head := folder / "head").exists():
        prepare(folder, model_name)
    fixed = race.with_head(head, "two draft tokens", 2)
    launches = (
        *(STOCK, replace(fixed, name="stock vLLM, two draft tokens", env=STOCK.env), fixed),
        *(race.with_head(head), race.AUTO),
    )
    on_both = [on_runner(launch, runner) for runner in (1, 2) for launch in launches]
    with race.running(folder / "target", on_both) as servers:
        race.race(servers, general_prompts()[:32], at_once=32)  # for the kernels that compile late
        race.race(servers, general_prompts()[:2])
        report("General prompts", race.race(servers, _BUILT_IN[:12]))
        report("Editing prompts", race.race(servers, prompts.EDITING))
        report("8 requests", race.race(servers, _BUILT_IN[:32], at_once=8))
        report("32 requests", race.race(servers, _BUILT_IN[:32] * 3, at_once=32))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), *sys.argv[2:])
