"""The Python that a changing draft length and lookup add to a step of 256 requests: ``make bench``.

The requests are vLLM's own. The scheduler and the drafter around them do nothing.
"""

import statistics
import time
from collections.abc import Iterator
from itertools import product
from types import SimpleNamespace as Stub
from typing import Any

import numpy as np
import torch
from vllm import SamplingParams
from vllm.v1.outputs import DraftTokenIds
from vllm.v1.request import Request

from eagle_patch.core.call import Call
from eagle_patch.draft_control.drafter import Follower
from eagle_patch.draft_control.scheduler import DraftControl
from eagle_patch.launch.drafting import Drafting
from eagle_patch.launch.methods import EAGLE3
from eagle_patch.seams.drafting import Newest

_REQUESTS, _LONGEST, _STEPS, _TOKENS_PER_STEP = 256, 8, 300, 5
_NAMES = list(map(str, range(_REQUESTS)))
_CONTEXTS = 2_000, 200_000
#: Each with the share of the requests that repeat their prompt.
_CASES = {
    "auto": (Drafting(asks_for_auto=True), 0),
    "auto + lookup, no request repeats": (Drafting(uses_lookup=True), 0),
    "auto + lookup, one in 16 repeats": (Drafting(uses_lookup=True), 1 / 16),
    "auto + lookup, all repeat": (Drafting(uses_lookup=True), 1),
}


def _steps(
    drafting: Drafting, share: float, context: int, is_async: bool
) -> Iterator[tuple[float, float]]:
    """Each step's seconds in the scheduler's process, and in the worker's."""
    rng = np.random.default_rng(0)
    prompt, others = (rng.integers(100_000, size=context).tolist() for _ in range(2))
    common = {"sampling_params": SamplingParams(), "pooling_params": None, "eos_token_id": None}
    requests = {x: Request(x, prompt_token_ids=prompt, **common) for x in _NAMES}
    launch = Stub(method=EAGLE3, drafting=drafting, is_recurrent=False, makes_every_pass=False)
    plan: Any = Stub(launch=Stub(**vars(launch), num_speculative_tokens=_LONGEST))
    scheduler: Any = Stub(requests=requests, running=list(requests.values()))
    runner = Stub(input_batch=Stub(req_ids=_NAMES))
    control = DraftControl(plan, scheduler, lag=is_async, sets_drafts=not is_async)
    follower = Follower(plan, runner, Stub())
    step: Any = Stub(
        finished_req_ids=(),
        scheduled_new_reqs=(),
        num_scheduled_tokens=dict.fromkeys(_NAMES, _TOKENS_PER_STEP),
        total_num_scheduled_tokens=_TOKENS_PER_STEP * _REQUESTS,
        scheduled_spec_decode_tokens=dict.fromkeys(_NAMES, (-1,) * (_TOKENS_PER_STEP - 1)),
    )
    output: Any = Stub(req_ids=_NAMES, sampled_token_ids=[[0] * _TOKENS_PER_STEP] * _REQUESTS)
    drafts = torch.zeros(_REQUESTS, _LONGEST, dtype=torch.int64)
    newest, made = Newest(drafts[:, 0], drafts[:, 0]), DraftTokenIds(_NAMES, drafts.tolist())

    def timed(*calls: Any) -> float:
        started = time.perf_counter()
        for function, *args in calls:
            function(*args)
        return time.perf_counter() - started

    for start in range(0, _STEPS * _TOKENS_PER_STEP, _TOKENS_PER_STEP):
        for request in scheduler.running:
            request.num_computed_tokens = request.num_tokens - 1
            request.spec_token_ids = [-1] * _LONGEST
        before = timed((control.before_schedule,), (control.after_schedule, step))
        in_worker = timed(
            (follower.execute_model, Call(lambda _: None, runner, (step,), {})),
            (follower.draft, Call(lambda: drafts, None, (), {}), lambda _: newest, None),
        )
        before += timed((control.before_update, step, output))
        for row, request in enumerate(scheduler.running):
            source = prompt if row < share * _REQUESTS else others
            request.append_output_token_ids(source[start : start + _TOKENS_PER_STEP])
        taking = [] if is_async else [(control.take_drafts, Call(id, None, (made,), {}))]
        yield before + timed((control.after_update, step, output), *taking), in_worker


def main() -> None:
    print(f"Microseconds in a step of {_REQUESTS} requests: in the scheduler, and in the worker")
    for is_async, context in product((False, True), _CONTEXTS):
        print(f"{'Asynchronous' if is_async else 'Synchronous'}, prompts of {context} tokens")
        for name, case in _CASES.items():
            medians = map(statistics.median, zip(*_steps(*case, context, is_async), strict=True))
            print(f"  {name:36}" + "".join(f"{1e6 * x:8.0f}" for x in medians), flush=True)


if __name__ == "__main__":
    main()
