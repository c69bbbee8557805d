"""``EAGLE_PATCH=auto`` with no head on vLLM's CPU build. The argument is a folder for the model.

This build refuses vLLM's n-gram method, so that runs with our patches too, and has our matmul.
"""

import json
import sys
from pathlib import Path

from huggingface_hub import snapshot_download

from benchmarks.cpu_speed import STOCKS, report
from eagle_patch.cli.bench.prompts import BUILT_IN
from examples.demo import prompts, race
from examples.demo.race import AUTO, MATMUL, Launch
from examples.demo.target import MODEL

_GENERAL = list(map(str, BUILT_IN))
#: The draft length and the shortest match. Others do worse on these prompts.
_NGRAM_SETTINGS = (8, 2), (12, 2), (16, 1)


def _ngram(tokens: int, shortest: int) -> Launch:
    config = {"method": "ngram", "num_speculative_tokens": tokens}
    config |= {"prompt_lookup_min": shortest, "prompt_lookup_max": 8}
    options = "--speculative-config", json.dumps(config)
    return Launch(f"n-gram, {tokens} tokens from {shortest}", options, {"EAGLE_PATCH": "1"})


def main(folder: Path) -> None:
    files = ["*.json", "*.txt", "model.safetensors"]
    target = Path(snapshot_download(MODEL, local_dir=folder / "llama", allow_patterns=files))
    print(f"On {race.processor()}")
    with race.running(target, [*STOCKS, MATMUL, AUTO]) as servers:
        report("General prompts", race.race(servers, _GENERAL[:12]))
        report("8 requests", race.race(servers, _GENERAL[:16], at_once=8))
        report("32 requests", race.race(servers, _GENERAL[:32] * 2, at_once=32))
        with race.running(target, [_ngram(*x) for x in _NGRAM_SETTINGS]) as ngrams:
            report("Editing prompts", race.race(servers | ngrams, prompts.EDITING))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
