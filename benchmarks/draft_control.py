"""The Python that a changing draft length and lookup add to a step of 256 requests: ``make bench``.

The requests are vLLM's own. The scheduler and the drafter around them do nothing.
"""

import random
import statistics
import time
from types import SimpleNamespace as Stub
from typing import Any

from eagle_patch.core.call import Call
from eagle_patch.draft_control.drafter import Follower, Newest
from eagle_patch.draft_control.scheduler import DraftControl
from eagle_patch.launch.drafting import Drafting

_REQUESTS, _PROMPT, _LONGEST, _STEPS = 256, 1000, 4, 400
#: Each with the share of the requests that repeat their prompt.
_CASES = {
    "auto": (Drafting(asks_for_auto=True), 0),
    "auto + lookup, no request repeats": (Drafting(uses_lookup=True), 0),
    "auto + lookup, one in 16 repeats": (Drafting(uses_lookup=True), 1 / 16),
    "auto + lookup, all repeat": (Drafting(uses_lookup=True), 1),
}


def _microseconds(drafting: Drafting, share: float) -> tuple[float, float]:
    """In the scheduler's process, and in the worker's."""
    import torch
    from vllm import SamplingParams
    from vllm.v1.request import Request

    rng, names = random.Random(0), list(map(str, range(_REQUESTS)))
    common = {"sampling_params": SamplingParams(), "pooling_params": None, "eos_token_id": None}
    prompts = ([rng.randrange(100_000) for _ in range(_PROMPT)] for _ in names)
    requests = {x: Request(x, prompt_token_ids=next(prompts), **common) for x in names}
    launch = Stub(drafting=drafting, num_speculative_tokens=_LONGEST, is_recurrent=False)
    plan: Any = Stub(launch=launch)
    scheduler: Any = Stub(requests=requests, running=list(requests.values()))
    config = Stub(parallel_config=Stub(data_parallel_size=1))
    runner = Stub(vllm_config=config, input_batch=Stub(req_ids=names))
    control, follower = DraftControl(plan, scheduler), Follower(plan, runner, Stub())
    step: Any = Stub(
        finished_req_ids=(),
        scheduled_new_reqs=(),
        num_scheduled_tokens=dict.fromkeys(names, 3),
        total_num_scheduled_tokens=3 * _REQUESTS,
        scheduled_spec_decode_tokens=dict.fromkeys(names, (-1, -1)),
    )
    output: Any = Stub(req_ids=names, sampled_token_ids=[[0]] * _REQUESTS)
    drafts = torch.zeros(_REQUESTS, _LONGEST, dtype=torch.int64)
    newest, times = Newest(drafts[:, 0], drafts[:, 0]), []
    for index in range(_STEPS):
        for row, request in enumerate(scheduler.running):
            repeats = row < share * _REQUESTS
            token = request.prompt_token_ids[index] if repeats else rng.randrange(100_000)
            request.append_output_token_ids(token)
            request.num_computed_tokens = request.num_tokens - 1
            request.spec_token_ids = [-1] * _LONGEST
        started = time.perf_counter()
        control.before_schedule()
        control.after_schedule(step)
        control.before_update(step, output)
        control.after_update(step, output)
        between = time.perf_counter()
        follower.execute_model(Call(lambda _: None, runner, (step,), {}))
        follower.draft(Call(lambda: drafts, None, (), {}), lambda _: newest, None)
        times.append((between - started, time.perf_counter() - between))
    in_scheduler, in_worker = (1e6 * statistics.median(x) for x in zip(*times, strict=True))
    return in_scheduler, in_worker


def main() -> None:
    print(f"Microseconds in a step of {_REQUESTS} requests: in the scheduler, and in the worker")
    for name, case in _CASES.items():
        print(f"  {name:36}" + "".join(f"{x:8.0f}" for x in _microseconds(*case)))


if __name__ == "__main__":
    main()
