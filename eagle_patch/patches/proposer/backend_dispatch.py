"""Where each runner's drafter is connected to ``eagle_patch.backends``. It serves MTP too."""

import copy
import inspect
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from eagle_patch.backends import Phase, builder_methods, selection
from eagle_patch.backends.dispatch import Dispatcher
from eagle_patch.core import Call, Defines, Gap, Harm, Variant, Wrap
from eagle_patch.launch import Patch, Plan
from eagle_patch.seams.drafting import (
    DRAFTING,
    EARLY_SPECULATOR,
    PROPOSER,
    SPECULATOR,
    SPECULATOR_PACKAGE,
    builder_of,
)
from eagle_patch.seams.planned import Scope, around_any_launch
from eagle_patch.seams.runners import V2_SETTING_UP_CACHE
from eagle_patch.seams.views import Drafter, Proposer, Runner

_WATCHED_ON_V2 = builder_methods.BUILD, builder_methods.FOR_CAPTURE


def dispatcher_of(plan: Plan | None, drafter: Drafter) -> Dispatcher:
    if "_eagle_patch_dispatcher" not in vars(drafter):
        registered = (plan and plan.launch.backend) or selection.registered()
        vars(drafter)["_eagle_patch_dispatcher"] = Dispatcher(drafter, registered)
    dispatcher: Dispatcher = vars(drafter)["_eagle_patch_dispatcher"]
    return dispatcher


def _round_v1(plan: Plan | None, call: Call[Proposer]) -> Scope:
    dispatcher = dispatcher_of(plan, call.instance)
    if (backend := dispatcher.backend()) is None:
        return nullcontext()
    dispatcher.watch(call.instance, builder_methods.called_by_proposer(builder_of(call.instance)))
    return dispatcher.round(backend)


def _dummy_run_v1(plan: Plan | None, call: Call[Proposer]) -> object:
    dispatcher = dispatcher_of(plan, call.instance)
    if (backend := dispatcher.backend()) is None:
        return call.proceed()
    with dispatcher.round(backend, Phase.CAPTURE if call["is_graph_capturing"] else Phase.DUMMY):
        return call.proceed()


@contextmanager
def _watch_builders(plan: Plan | None, call: Call[Runner]) -> Iterator[None]:
    yield
    runner = call.instance
    if any(cls.__name__ == "EagleSpeculator" for cls in type(runner.speculator).__mro__):
        # The first pass is built from the batch that the runner's own builder was given.
        for owner in (runner, runner.speculator):
            dispatcher_of(plan, runner.speculator).watch(owner, *_WATCHED_ON_V2)


def _round_v2(plan: Plan | None, call: Call[Drafter]) -> object:
    dispatcher = dispatcher_of(plan, call.instance)
    if (backend := dispatcher.backend()) is None:
        return call.proceed()
    bound = inspect.signature(call.function).bind(*call.args, **call.kwargs)
    given = bound.arguments
    if "attn_metadata" in given:
        holder = given
    else:  # up to 0.16 it comes inside the batch
        given["input_batch"] = copy.copy(given["input_batch"])
        holder = vars(given["input_batch"])
    targets = holder["attn_metadata"]
    is_dummy = given.get("dummy_run") or not targets
    with dispatcher.round(backend, Phase.DUMMY if is_dummy else None) as current:
        if targets and getattr(call.instance, "can_reuse_target_attn_metadata", True):
            # The target's layers share their object with the head's.
            holder["attn_metadata"] = dispatcher.build_anew(current, targets, keep=False)
        return call.function(*bound.args, **bound.kwargs)


def capture_v2(plan: Plan | None, call: Call[Drafter]) -> object:
    dispatcher = dispatcher_of(plan, call.instance)
    if (backend := dispatcher.backend()) is None:
        return call.proceed()
    with dispatcher.round(backend, Phase.CAPTURE):
        return call.proceed()


def call_swapped_function(call: Call[None]) -> object:
    return (selection.swapped_function.get() or call.function)(*call.args, **call.kwargs)


def _on_v2(releases: str, speculator: str, capture: str, builds_in: str) -> Variant:
    function = f"{builds_in}:build_attn_metadata"
    return Variant(
        Gap(releases, Defines(f"{speculator}.{capture}") & Defines(function)),
        V2_SETTING_UP_CACHE.any_launch.on(_watch_builders),
        around_any_launch(f"{speculator}.propose", _round_v2, parameters=("input_batch",)),
        around_any_launch(f"{speculator}.{capture}", capture_v2),
        Wrap(function, call_swapped_function),
        *map(builder_methods.declared, _WATCHED_ON_V2),
    )


PATCH = Patch(
    name="backends",
    gives="a hardware backend's own attention metadata for the head",
    without_it=Harm.FEWER_DRAFTS,
    needed_by=lambda launch: launch.has_backend,
    hooks=(
        Variant(
            Gap("<0.34.0"),
            DRAFTING.any_launch.on(_round_v1),
            around_any_launch(f"{PROPOSER}.dummy_run", _dummy_run_v1),
            builder_methods.OF_PROPOSER,
        ),
        _on_v2(">=0.12.0,<0.17.0", EARLY_SPECULATOR, "capture_model", SPECULATOR_PACKAGE),
        _on_v2(">=0.17.0,<0.21.0", SPECULATOR, "capture_model", f"{SPECULATOR_PACKAGE}.speculator"),
        _on_v2(">=0.21.0,<0.23.0", SPECULATOR, "capture", f"{SPECULATOR_PACKAGE}.speculator"),
        _on_v2(">=0.23.0", SPECULATOR, "capture", "vllm.v1.worker.gpu.spec_decode.speculator"),
    ),
    is_feature=True,
    upstream="vLLM has no such interface. Vendors replace its drafter, or swap a function.",
)
