"""What the request patches add to the scheduler's step, at 256 requests: ``make bench``."""

import timeit
from functools import partial
from types import SimpleNamespace
from typing import Any

from eagle_patch.patches.requests.asynchronous import UnfillablePlaceholders
from eagle_patch.seams.holds import ALWAYS, WHOLE_BATCH, Hold, Holds, Rule
from eagle_patch.seams.scheduling import listen

_REQUESTS, _CALLS = 256, 2000
_BATCHES = {
    "plain requests": None,
    "all without drafts": ALWAYS,
    "all below their min_tokens": Hold(stop=1000),
    "all stopping the batch's drafts": WHOLE_BATCH,
}


def _scheduler(hold: Hold | None, *, patched: bool) -> Any:
    """With vLLM's own requests, but a ``schedule`` that does nothing, so that only we are timed."""
    from vllm import SamplingParams
    from vllm.v1.request import Request

    names = list(map(str, range(_REQUESTS)))
    common = {"sampling_params": SamplingParams(), "pooling_params": None, "eos_token_id": None}
    requests = {name: Request(name, prompt_token_ids=[1] * 100, **common) for name in names}
    step = SimpleNamespace(finished_req_ids=(), num_scheduled_tokens=dict.fromkeys(names, 1))
    scheduler: Any = SimpleNamespace(
        requests=requests,
        running=list(requests.values()),
        scheduler_config=SimpleNamespace(async_scheduling=True),
        add_request=lambda request: None,
        schedule=lambda: step,
        update_from_output=None,
    )
    if patched:
        holds = Holds(scheduler, [Rule("rule", lambda scheduler, request: hold)])
        listen(scheduler, [UnfillablePlaceholders(scheduler), holds])
    for request in requests.values():
        scheduler.add_request(request)
    return scheduler


def main() -> None:
    best = partial(timeit.repeat, number=_CALLS, repeat=7)
    print(f"Microseconds added to a step of {_REQUESTS} requests, with asynchronous scheduling")
    for name, hold in _BATCHES.items():
        ours, stock = (min(best(_scheduler(hold, patched=x).schedule)) for x in (True, False))
        print(f"  {name:34}{(ours - stock) / _CALLS * 1e6:6.1f}")


if __name__ == "__main__":
    main()
