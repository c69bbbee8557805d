"""Times ``eagle-patch train`` on the CPU build. The arguments are the demo's folder, and runs."""

import itertools
import random
import shutil
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

from eagle_patch.training.general_prompts import general_prompts
from examples.demo import pairs, race

_FORMS = (
    "Write a JSON object that describes {}. Give only the JSON.",
    "Return JSON with the main fields of {}, and example values.",
    "Give a JSON array with two records, each for {}.",
    "Our API returns {} as JSON. Show a sample response.",
)
_THINGS = """
    a customer, an invoice, a book, a flight, a hotel room, a recipe, a song, a film, an employee,
    a car, a weather report, a student, a parcel, a bank account, a blog post, a restaurant, a pet,
    a concert, a laptop, a patient, a football team, a city, a support ticket, a meeting, a house
"""


def _json_prompts() -> list[str]:
    things = [" ".join(thing.split()) for thing in _THINGS.split(",")]
    prompts = [form.format(thing) for form, thing in itertools.product(_FORMS, things)]
    return random.Random(0).sample(prompts, 100)


_SHORT_ANSWERS = "--max-tokens", "112"
RUNS: dict[str, tuple[Sequence[str], Sequence[str]]] = {
    "adapted": (_json_prompts(), (*_SHORT_ANSWERS, "--from", pairs.HEAD)),
    "short": (general_prompts()[: pairs.PROMPTS], pairs.OPTIONS),
    "long": (general_prompts()[: 10 * pairs.PROMPTS], _SHORT_ANSWERS),
}


def _memory() -> int:
    """Of the command and its engine together. A page that two of them share counts once."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total


def main(folder: Path, names: Sequence[str]) -> None:
    pairs.prepare(folder)
    print(f"On {race.processor().replace('one thread', 'all cores')}")
    for name in names or RUNS:
        (prompts, options), head = RUNS[name], f"{name}-head"
        for earlier in (head, f"{head}.work"):
            shutil.rmtree(folder / earlier, ignore_errors=True)
        command = pairs.train_command(folder, pairs.TARGET, head, prompts)
        started, peak = time.monotonic(), 0
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(pairs.run, [*command, *options, *pairs.ON_THE_CPU], folder)
            while not running.done():
                peak = max(peak, _memory())
                time.sleep(1)
            running.result()
        minutes = (time.monotonic() - started) / 60
        print(f"\n{name}: {minutes:.1f} minutes, and at most {peak / 1e9:.2f} GB\n", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
