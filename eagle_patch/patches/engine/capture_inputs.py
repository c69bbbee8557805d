"""The V2 runner captures the head's graphs with the attention metadata that it kept for each size.

The buffers behind that metadata hold the last size's values by then, so a kernel reads past them.
"""

from collections.abc import Callable
from typing import Any

from eagle_patch.core import Call, Contains, Gap, Harm
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.planned import around
from eagle_patch.seams.runners import V2_PACKAGE, V2_RUNNER


class _Refilled(dict[object, object]):
    """By a graph's size. The head looks each up just before it runs at that size."""

    def __init__(self, kept: dict[object, object], fill: Callable[[object], object]) -> None:
        super().__init__(kept)
        self._fill = fill

    def __getitem__(self, size: object) -> object:
        self._fill(size)
        return super().__getitem__(size)


def _capture(plan: Plan, call: Call[Any]) -> object:
    prepare = call["create_forward_fn"]
    last: dict[object, dict[str, object]] = {}

    def prepare_and_note(size: object, **options: object) -> object:
        last[size] = options
        return prepare(size, **options)

    call["create_forward_fn"] = prepare_and_note
    return _Refilled(call.proceed(), lambda size: prepare(size, **last[size]))


PATCH = Patch(
    name="capture-inputs-v2",
    gives="the head's graphs captured with inputs of their own size, on the V2 runner",
    without_it=Harm.CRASH,
    gap=Gap(
        ">=0.21.0,<0.26.0",
        Contains(f"{V2_RUNNER}.capture_model", "self.speculator.capture(...)"),
    ),
    hooks=(
        around(
            f"{V2_PACKAGE}cudagraph_utils:CudaGraphManager.capture",
            _capture,
            parameters=("create_forward_fn",),
        ),
    ),
    upstream=fixed_file("0.26.0", "v1/worker/gpu/spec_decode/autoregressive/cudagraph_utils.py"),
)
