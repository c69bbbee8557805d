"""A full graph for each draft length. Without one, a shorter draft costs more than the longest."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from eagle_patch.core import Call, Defines, Gap, OnInstance, Variant, swapped
from eagle_patch.launch import Launch, Plan
from eagle_patch.seams.planned import around, in_engine_config
from eagle_patch.seams.runners import V1_RUNNER, V2_PACKAGE
from eagle_patch.seams.worker import V1_RUNNER_BUILT

_MANAGER = f"{V2_PACKAGE}cudagraph_utils:CudaGraphManager"
_CHOOSE = OnInstance(
    f"{_MANAGER}.dispatch", parameters=("num_reqs", "num_tokens", "uniform_token_count")
)
_WIDTHS = "vllm.config.vllm:VllmConfig.get_decode_cudagraph_query_lens"
_V1_CAPTURE = OnInstance(f"{V1_RUNNER}._capture_cudagraphs")
_V1_CHOOSE = OnInstance(
    f"{V1_RUNNER}._determine_batch_execution_and_padding",
    parameters=("num_tokens", "num_reqs", "max_num_scheduled_tokens"),
)
_V1_DESCRIBE = OnInstance(
    "vllm.v1.cudagraph_dispatcher:CudagraphDispatcher._create_padded_batch_descriptor"
)
#: Fewer than vLLM's own sizes, since each graph takes time and memory to capture.
_REQUESTS = (1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512)
_FEW = 1, 2


def _longest_usual(launch: Launch) -> int:
    """A longer draft is lookup's or pays only at a low load, so it needs graphs only for a few."""
    return 7 if launch.method.drafts_block else 4 * launch.method.has_drafter


def _narrower(launch: Launch, config: Any, most_tokens: int) -> dict[int, list[int]]:
    """By the tokens that each request has in a step, the numbers of requests that get a graph."""
    # These have graphs of several kinds, and their ranks or their layers must agree on one.
    is_special = launch.is_recurrent or launch.has_microbatches or launch.data_parallel_size > 1
    if is_special or config.lora_config or launch.drafting.vllms_tuning:
        return {}
    most, usual = (
        config.scheduler_config.max_num_seqs,
        _longest_usual(launch),
    )
    return {
        length + 1: sorted(
            n
            for n in {min(n, most) for n in (_REQUESTS if length <= usual else _FEW)}
            if n * (length + 1) <= most_tokens
        )
        for length in range(launch.num_speculative_tokens)
    }


def _add_on_v1(plan: Plan, runner: Any) -> None:
    """The runner knows one width. For each of the others it is lent a dispatcher of that width."""
    config, dispatchers = runner.vllm_config, dict[int, Any]()
    if plan.launch.is_on_plugin or getattr(
        config.compilation_config.pass_config, "enable_sp", False
    ):
        return

    @contextmanager
    def with_width(width: int) -> Iterator[None]:
        with (
            swapped(runner, "cudagraph_dispatcher", dispatchers[width]),
            swapped(runner, "uniform_decode_query_len", width),
        ):
            yield

    def capture(call: Call[Any]) -> None:
        call.proceed()
        full, own = call["cudagraph_runtime_mode"], runner.cudagraph_dispatcher
        widest = [x for x in own.cudagraph_keys.get(full, ()) if x.uniform]
        if not widest:
            return
        largest = max(widest, key=lambda x: x.num_tokens)
        for width, sizes in _narrower(plan.launch, config, largest.num_tokens).items():
            batches = [_changed(largest, num_tokens=n * width, num_reqs=n) for n in sizes]
            dispatchers[width] = _dispatcher_for(batches, own, full)
            if "batch_descriptors" in call.kwargs:
                call["batch_descriptors"] = batches[::-1]
            else:
                call["compilation_cases"] = [(x.num_tokens, False) for x in batches[::-1]]
            with with_width(width):
                call.proceed()

    def choose(call: Call[Any]) -> object:
        tokens, requests, width = map(call.__getitem__, _V1_CHOOSE.parameters)
        is_dummy = call.kwargs.get("force_uniform_decode") is not None
        if is_dummy or width not in dispatchers or tokens != requests * width:
            return call.proceed()
        with with_width(width):
            return call.proceed()

    _V1_CAPTURE.wrap(runner, capture)
    _V1_CHOOSE.wrap(runner, choose)


def _changed(batch: Any, **sizes: int) -> Any:
    return batch._replace(**sizes) if hasattr(batch, "_replace") else replace(batch, **sizes)


def _dispatcher_for(batches: list[Any], own: Any, full: object) -> Any:
    def describe(call: Call[Any]) -> object:
        tokens, is_uniform, *rest = call.args
        fitting = (x for x in batches if is_uniform and x.num_tokens >= tokens)
        return next(fitting, None) or call.function(tokens, False, *rest, **call.kwargs)

    dispatcher = copy.copy(own)
    dispatcher.cudagraph_keys = own.cudagraph_keys | {full: set(batches)}
    _V1_DESCRIBE.wrap(dispatcher, describe)
    return dispatcher


def _add_on_v2(plan: Plan, call: Call[Any]) -> None:
    """For the target, and for the head's first pass, which runs on the target's batch."""
    call.proceed()
    manager, launch = call.instance, plan.launch
    planned = [x for sizes in manager._capture_descs.values() for x in sizes]
    widest = [x for x in planned if x.uniform_token_count == launch.num_speculative_tokens + 1]
    is_a_block_heads = launch.method.drafts_block and not type(manager).__name__.startswith("Model")
    if not widest or is_a_block_heads:
        return
    largest = widest[0]
    narrower: dict[object, list[Any]] = {
        width: [
            replace(largest, num_tokens=n * width, num_reqs=n, uniform_token_count=width)
            for n in sizes
        ]
        for width, sizes in _narrower(launch, manager.vllm_config, largest.num_tokens).items()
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
    usual = narrowest + _longest_usual(plan.launch)
    few = min(_FEW[-1], requests)
    return {x: requests if x <= usual else few for x in range(narrowest, widest)} | widths


VARIANTS = (
    Variant(
        Gap(">=0.12.0,<0.34.0", Defines(_V1_CHOOSE.where)),
        V1_RUNNER_BUILT.on(_add_on_v1),
        *(_V1_CAPTURE, _V1_CHOOSE, _V1_DESCRIBE),
    ),
    Variant(
        Gap(">=0.18.0,<0.34.0", Defines(f"{_MANAGER}._init_candidates") & ~Defines(_WIDTHS)),
        around(f"{_MANAGER}._init_candidates", _add_on_v2),
        _CHOOSE,
    ),
    Variant(
        Gap(">=0.34.0", Defines(_WIDTHS)),
        around(_WIDTHS, _ask_for_every_width, find_plan=in_engine_config),
    ),
)
