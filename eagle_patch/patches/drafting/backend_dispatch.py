"""Where each runner's drafter is connected to ``eagle_patch.backends``. It serves MTP too."""

import copy
import inspect
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from eagle_patch.backends import Phase, selection
from eagle_patch.backends.dispatch import Dispatcher
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patching.call import Call
from eagle_patch.patching.hooks import Wrap
from eagle_patch.patching.probes import Defines
from eagle_patch.seams.drafting import DRAFTING, PROPOSER, build_method
from eagle_patch.seams.planned import Scope, around_any_launch
from eagle_patch.seams.runners import V2_SETTING_UP_CACHE
from eagle_patch.seams.views import Drafter, Proposer, Runner

_GIVES = "a hardware backend's own attention metadata for the draft"
_UPSTREAM = "vLLM has no such interface. Vendors replace its drafter, or swap a module's function."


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
    dispatcher.watch(call.instance, build_method(call.instance))
    return dispatcher.round(backend)


def _dummy_run_v1(plan: Plan | None, call: Call[Proposer]) -> object:
    dispatcher = dispatcher_of(plan, call.instance)
    if (backend := dispatcher.backend()) is None:
        return call.proceed()
    with dispatcher.round(backend, Phase.CAPTURE if call["is_graph_capturing"] else Phase.DUMMY):
        return call.proceed()


V1 = Patch(
    name="backends-v1",
    gives=f"{_GIVES}, on the V1 runner",
    hooks=(
        DRAFTING.any_launch.on(_round_v1),
        around_any_launch(f"{PROPOSER}.dummy_run", _dummy_run_v1),
    ),
    needed_by=lambda launch: launch.has_backend,
    until="0.34.0",
    upstream=_UPSTREAM,
)


@contextmanager
def _watch_builders(plan: Plan | None, call: Call[Runner]) -> Iterator[None]:
    yield
    runner = call.instance
    if any(cls.__name__ == "EagleSpeculator" for cls in type(runner.speculator).__mro__):
        # The first pass is built from the batch that the runner's own builder was given.
        for owner in (runner, runner.speculator):
            dispatcher_of(plan, runner.speculator).watch(
                owner, "build", "build_for_cudagraph_capture"
            )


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
            # The target's layers share their object with the draft's.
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


def _v2(speculator: str, builds: str, capture: str, since: str, until: str | None) -> Patch:
    """The modules under ``spec_decode`` that hold ``EagleSpeculator``, and that build for it."""
    module, builds = (f"vllm.v1.worker.gpu.spec_decode.{name}" for name in (speculator, builds))
    cls, function = f"{module}:EagleSpeculator", f"{builds}:build_attn_metadata"
    return Patch(
        name=f"backends-v2-{since.removesuffix('.0')}",
        gives=f"{_GIVES}, on the V2 runner",
        hooks=(
            V2_SETTING_UP_CACHE.any_launch.on(_watch_builders),
            around_any_launch(f"{cls}.propose", _round_v2, parameters=("input_batch",)),
            around_any_launch(f"{cls}.{capture}", capture_v2),
            Wrap(function, call_swapped_function),
        ),
        needed_by=lambda launch: launch.has_backend and (not until or launch.requests_v2_runner),
        since=since,
        until=until,
        fits=Defines(f"{cls}.{capture}") & Defines(function),
        upstream=_UPSTREAM,
    )


V2 = (
    _v2("eagle", "eagle", "capture_model", "0.12.0", "0.17.0"),
    _v2("eagle.speculator", "eagle.speculator", "capture_model", "0.17.0", "0.21.0"),
    _v2("eagle.speculator", "eagle.speculator", "capture", "0.21.0", "0.23.0"),
    _v2("eagle.speculator", "speculator", "capture", "0.23.0", None),
)
