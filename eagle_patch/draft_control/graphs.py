"""A full graph for each draft length. Without one, a shorter draft costs more than the longest."""

from dataclasses import replace
from typing import Any

from eagle_patch.core import Call, Defines, Gap, OnInstance, Variant
from eagle_patch.launch import Plan
from eagle_patch.seams.planned import around, in_engine_config
from eagle_patch.seams.runners import V2_PACKAGE

_MANAGER = f"{V2_PACKAGE}cudagraph_utils:CudaGraphManager"
_CHOOSE = OnInstance(
    f"{_MANAGER}.dispatch", parameters=("num_reqs", "num_tokens", "uniform_token_count")
)
_WIDTHS = "vllm.config.vllm:VllmConfig.get_decode_cudagraph_query_lens"
#: Fewer than vLLM's own sizes, since each graph takes time and memory to capture.
_REQUESTS = (1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256)


def _add_narrower_graphs(plan: Plan, call: Call[Any]) -> None:
    """For the target, and for the head's first pass, which runs on the target's batch."""
    call.proceed()
    manager, launch = call.instance, plan.launch
    width = launch.num_speculative_tokens + 1
    planned = [x for sizes in manager._capture_descs.values() for x in sizes]
    widest = [x for x in planned if x.uniform_token_count == width]
    # These have graphs of several kinds, and their ranks or their layers must agree on one.
    is_special = launch.is_recurrent or launch.has_microbatches or launch.data_parallel_size > 1
    if not widest or is_special or manager.vllm_config.lora_config or launch.drafting.vllms_tuning:
        return
    largest, most = widest[0], manager.max_num_reqs
    narrower: dict[object, list[Any]] = {
        shorter: [
            replace(largest, num_tokens=n * shorter, num_reqs=n, uniform_token_count=shorter)
            for n in sorted({min(n, most) for n in _REQUESTS})
            if n * shorter <= largest.num_tokens
        ]
        for shorter in range(1, width)
    }
    to_capture = manager._capture_descs[largest.cg_mode]
    to_capture += (x for sizes in narrower.values() for x in sizes)
    to_capture.sort(key=lambda x: x.num_tokens, reverse=True)

    def choose(call: Call[Any]) -> object:
        given = dict(zip(_CHOOSE.parameters, call.args, strict=False), **call.kwargs)
        requests, tokens, uniform = map(given.get, _CHOOSE.parameters)
        fitting = (
            x
            for x in narrower.get(uniform, ())
            if x.num_reqs >= requests and x.num_tokens >= tokens and x in manager.graphs
        )
        return next(fitting, None) or call.proceed()

    _CHOOSE.wrap(manager, choose)


def _ask_for_every_width(plan: Plan, call: Call[Any]) -> object:
    widths = call.proceed()
    if len(widths) > 1 or plan.launch.drafting.vllms_tuning:
        return widths
    [(widest, requests)] = widths.items()
    narrowest = max(1, widest - plan.launch.num_speculative_tokens)
    return dict.fromkeys(range(narrowest, widest + 1), requests)


VARIANTS = (
    Variant(
        Gap(">=0.18.0,<0.34.0", Defines(f"{_MANAGER}._init_candidates") & ~Defines(_WIDTHS)),
        around(f"{_MANAGER}._init_candidates", _add_narrower_graphs),
        _CHOOSE,
    ),
    Variant(
        Gap(">=0.34.0", Defines(_WIDTHS)),
        around(_WIDTHS, _ask_for_every_width, find_plan=in_engine_config),
    ),
)
