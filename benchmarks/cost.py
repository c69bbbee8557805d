"""Our capture against vLLM's own, on a release that has one for DeepSeek: ``make cost``."""

import os
import re
import statistics
import sys
import tempfile
import time
import weakref
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from eagle_patch_reference import engine
from eagle_patch_reference.pairs import Pair, Workshop
from eagle_patch_reference.process import Outcome, in_child

#: DeepSeek-V2-Lite's depth, and vLLM's default ids for it.
_LAYERS, _IDS = 27, (2, 13, 24)
_STEP_ROUNDS = 150
IN_PROCESS = {"EAGLE_PATCH": "1", "VLLM_ENABLE_V1_MULTIPROCESSING": "0"}


def force_our_capture() -> None:
    from eagle_patch.patches.targets import capture

    capture._declares_capture = lambda model, family, launch: False


def graph(pair: Pair, cache: Path, patched: bool, **options: Any) -> str:
    """The target's, as Dynamo traced it."""
    options |= {"enforce_eager": False, "compilation_config": {"backend": "eager"}}
    outcome = engine.launch(pair, patched=patched, env={"VLLM_CACHE_ROOT": str(cache)}, **options)
    if _value(outcome).counts != pair.counts:
        sys.exit(f"The draft was fed wrong states:\n{outcome.log}")
    (path,) = cache.rglob("backbone/computation_graph.py")
    return path.read_text()


def operations(source: str) -> Counter[str]:
    """Calls and operators. The rest only hands tensors from piece to piece."""
    sides = re.findall(r'(?m)^ +\w+(?:: "[^"]*")? = ([^;\n]+)', source)
    found = (re.match(r"(?:torch[\w.]+|\w+(\.\w+))(?=\()|\S+( [-+*/@] )", side) for side in sides)
    return Counter(m[1] or m[2] or m[0] for m in found if m and not m[0].startswith("self."))


def step_times(pair: Pair) -> dict[str, float]:
    """One engine, whose model changes hands between requests. Medians, in milliseconds."""
    from vllm import SamplingParams

    from eagle_patch.targets.capture import capture
    from eagle_patch.targets.families import DEEPSEEK

    llm = engine.start(engine.arguments(pair, async_scheduling=False))
    (model,) = llm.apply_model(lambda model: model)
    sampling = SamplingParams(temperature=0, max_tokens=len(pair.completions[0]), detokenize=False)
    times: dict[str, list[float]] = {"vLLM's": [], "ours": []}
    for number in range(2 * _STEP_ROUNDS):
        is_ours = number % 2 == 1
        for handle in vars(model).pop("_aux_hooks", ()):
            handle.remove()
        model.set_aux_hidden_state_layers(() if is_ours else _IDS)
        if is_ours:
            capture(model, DEEPSEEK, _IDS)
        llm.llm_engine.add_request(str(number), {"prompt_token_ids": pair.prompts[1]}, sampling)
        llm.llm_engine.step()  # the prompt
        while llm.llm_engine.has_unfinished_requests():
            started = time.perf_counter()
            llm.llm_engine.step()
            times["ours" if is_ours else "vLLM's"].append(time.perf_counter() - started)
    if len(times["ours"]) != len(times["vLLM's"]):
        raise RuntimeError("the two captures were accepted differently")
    return {name: 1e3 * statistics.median(values) for name, values in times.items()}


def tensors_held(pair: Pair) -> tuple[int, int]:
    """The most that our capture holds at the end of a step, and how many of all outlive theirs."""
    force_our_capture()
    llm = engine.start(engine.arguments(pair))
    (model,) = llm.apply_model(lambda model: model)
    slots = [
        v for m in model.modules() for k, v in vars(m).items() if k in ("_aux_input", "_aux_output")
    ]
    steps: list[list[Any]] = []

    def note(*_: Any) -> None:
        steps.append([weakref.ref(x) for slot in slots for x in slot.by_thread.values()])

    model.register_forward_hook(note, prepend=True)
    engine.complete(llm, pair.prompts, len(pair.completions[0]))
    return max(map(len, steps)), sum(state() is not None for step in steps for state in step)


def start_times(pair: Pair) -> dict[str, float]:
    """In a fresh, stock interpreter: start an engine, and then do all that activation adds.

    Two whole start-ups differ by more than that, by chance alone.
    """
    started = time.perf_counter()
    engine.start(engine.arguments(pair))
    stock = time.perf_counter() - started

    os.environ["EAGLE_PATCH"] = "1"
    from eagle_patch.checkpoints import checkpoint, files, target_config
    from eagle_patch.launch import builders, methods, plan
    from eagle_patch.runtime.process import REGISTRY

    target = target_config.read_target(files.locate(str(pair.target)))
    head, install = checkpoint.read_head(files.locate(str(pair.draft))), REGISTRY.install
    launch = builders.from_checkpoints(methods.EAGLE3, target, head, install)
    needed = plan.make_plan(launch, install, REGISTRY.patches).patches
    if not needed or REGISTRY.failures() or not REGISTRY.is_active:
        raise RuntimeError("the patches were not applied")
    return {"stock": stock, "with activation": time.perf_counter() - started}


def _value(outcome: Outcome) -> Any:
    return sys.exit(outcome.log) if outcome.error else outcome.value


def _side_by_side(times: dict[str, float], unit: str) -> str:
    theirs, ours = times.values()
    each = ", ".join(f"{name} {value:.2f} {unit}" for name, value in times.items())
    return f"{each}: {ours / theirs:.3f} times"


def main(folder: Path) -> None:
    workshop = Workshop(folder)
    pair = workshop.keyed(workshop.target("deepseek_v3", num_hidden_layers=_LAYERS), _IDS)

    theirs = operations(graph(pair, folder / "theirs", False))
    ours = operations(graph(pair, folder / "ours", True, prepare=force_our_capture))
    print(f"Operations in the graph: vLLM's {theirs.total()}, ours {ours.total()}")
    print(f"  only in vLLM's {dict(theirs - ours)}, only in ours {dict(ours - theirs)}")
    plain = replace(pair, counts=(0, []))
    stock, patched = (
        graph(plain, folder / str(x), x, speculative_config=None) for x in (False, True)
    )
    print(f"Without speculation, the graph is stock's: {stock == patched}")
    held, kept = _value(in_child(tensors_held, pair, env=IN_PROCESS))
    print(f"Tensors held for {len(_IDS)} aux layers: {held} in a step, {kept} after it")
    print("An eager step:", _side_by_side(_value(in_child(step_times, pair, env=IN_PROCESS)), "ms"))
    fresh = in_child(start_times, pair, env=IN_PROCESS | {"EAGLE_PATCH": "0"}, warm=False)
    print("Start-up:", _side_by_side(_value(fresh), "s"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
