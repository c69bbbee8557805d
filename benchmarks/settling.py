"""How many steps ``auto`` takes to follow a change of traffic. Arguments: TARGET HEAD.

One engine meets each kind of traffic in turn. At a high temperature no draft is accepted.
"""

import itertools
import os
import statistics
import sys
from typing import Any

from eagle_patch.cli.bench.prompts import BUILT_IN
from eagle_patch.launch.drafting import LENGTH
from eagle_patch_reference import engine

#: Requests at a time, and their temperature.
_TRAFFIC = (1, 0), (1, 5), (1, 0), (16, 0), (1, 0)
_STEPS, _ANSWER = 300, 128
_AS_SERVED = {"dtype": "bfloat16", "enforce_eager": False}


def _lengths(llm: Any, requests: int, temperature: float) -> list[int]:
    """The length in use at each step."""
    from vllm import SamplingParams

    core, tokenizer, running, lengths = llm.llm_engine, llm.get_tokenizer(), set[str](), list[int]()
    sampling = SamplingParams(temperature=temperature, max_tokens=_ANSWER, detokenize=False)
    prompts = itertools.cycle(BUILT_IN)
    while len(lengths) < _STEPS:
        while len(running) < requests:
            chat = [{"role": "user", "content": next(prompts)}]
            row = tokenizer.apply_chat_template(chat, add_generation_prompt=True)
            running.add(name := str(next(llm.request_counter)))
            core.add_request(name, {"prompt_token_ids": row}, sampling)
        running -= {output.request_id for output in core.step() if output.finished}
        [gauge] = (x for x in llm.get_metrics() if x.name == "vllm:eagle_patch_draft_length")
        lengths.append(int(gauge.value))
    core.abort_request(list(running))
    return lengths


def main(target: str, draft: str) -> None:
    os.environ[LENGTH] = "auto"
    speculative = {"method": "eagle3", "model": draft, "num_speculative_tokens": 4}
    options = {"max_model_len": 256, "max_num_seqs": 16, "skip_tokenizer_init": False}
    llm = engine.start(
        engine.DEFAULTS
        | _AS_SERVED
        | options
        | {"model": target, "speculative_config": speculative}
    )
    for requests, temperature in _TRAFFIC:
        lengths = _lengths(llm, requests, temperature)
        final = statistics.mode(lengths[-100:])
        runs = " ".join(f"{x}x{len(list(run))}" for x, run in itertools.groupby(lengths))
        print(f"{requests} at temperature {temperature}: length {final}", end=" ")
        print(f"from step {lengths.index(final)} (length x steps: {runs})", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
