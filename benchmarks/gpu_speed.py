"""SmolLM2-1.7B-Instruct on an NVIDIA GPU, against stock vLLM with a head and without one.

The arguments are a folder for the head, and optionally a copy of the model.
"""

import multiprocessing
import sys
from dataclasses import replace
from pathlib import Path

from benchmarks.cpu_speed import useless_copy
from eagle_patch.cli.bench.prompts import BUILT_IN
from examples.demo import prompts, race
from examples.demo.race import STOCK, Launch, Result

MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
_BUILT_IN = list(map(str, BUILT_IN))
_PROMPTS, _NEW_TOKENS, _EPOCHS, _BATCH = 3072, 112, 8, 16
#: All the servers share the GPU.
_SHARE = "--gpu-memory-utilization", "0.08", "--kv-cache-memory-bytes", str(2 << 30)


def prepare(folder: Path, model_name: str, device: str = "cuda") -> None:
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    from examples.demo import answers, training

    tokenizer = AutoTokenizer.from_pretrained(model_name)
    model = AutoModelForCausalLM.from_pretrained(model_name, dtype=torch.bfloat16)
    for part in (model, tokenizer):
        part.save_pretrained(folder / "target")
    model = model.to(device, torch.float32).requires_grad_(False)
    torch.set_float32_matmul_precision("high")
    torch.set_default_device(device)
    answered = answers.answer(model, tokenizer, prompts.training(_PROMPTS), _NEW_TOKENS)
    training.fit(model, answered, "eagle3", _EPOCHS, _BATCH).save(folder / "head")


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
        # In a process of its own, which gives the GPU's memory back.
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            pool.apply(prepare, (folder, model_name))
    fixed = race.with_head(head, "two draft tokens", 2)
    launches = (
        *(STOCK, replace(fixed, name="stock vLLM, two draft tokens", env=STOCK.env), fixed),
        *(race.with_head(head), race.with_head(useless_copy(head), "a useless head")),
    )
    on_both = [on_runner(launch, runner) for runner in (1, 2) for launch in launches]
    with race.running(folder / "target", on_both) as servers:
        race.race(servers, prompts.training(32), at_once=32)  # for the kernels that compile late
        race.race(servers, prompts.training(2))
        report("General prompts", race.race(servers, _BUILT_IN[:12]))
        report("Editing prompts", race.race(servers, prompts.EDITING))
        report("8 requests", race.race(servers, _BUILT_IN[:32], at_once=8))
        report("32 requests", race.race(servers, _BUILT_IN[:32] * 3, at_once=32))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), *sys.argv[2:])
