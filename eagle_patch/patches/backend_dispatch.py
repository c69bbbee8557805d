"""Where each runner's drafter is connected to ``eagle_patch.backends``."""

import copy
import inspect
from typing import Any

from eagle_patch.backends import Phase, selection
from eagle_patch.backends.dispatch import Dispatcher
from eagle_patch.patches import manifest
from eagle_patch.patches.launch import Launch, on_v2_by_request
from eagle_patch.patches.v1_proposer import PROPOSER, build_method
from eagle_patch.patching.hooks import Wrap, argument, resolve
from eagle_patch.patching.patch import Patch

_GIVES = "a hardware backend's own attention metadata for the draft"
_V2 = "vllm.v1.worker.gpu"


def _dispatcher(drafter: Any) -> Dispatcher:
    if "_eagle_patch_dispatcher" not in vars(drafter):
        launch = manifest.launch_of(drafter.vllm_config)
        registered = (launch and launch.backend) or selection.registered()
        drafter._eagle_patch_dispatcher = Dispatcher(drafter, registered)
    dispatcher: Dispatcher = drafter._eagle_patch_dispatcher
    return dispatcher


def _has_backend(launch: Launch) -> bool:
    return launch.backend is not None or selection.has_entry_points()


def _propose_v1(wrapped: Any, proposer: Any, args: Any, kwargs: Any) -> Any:
    dispatcher = _dispatcher(proposer)
    if (backend := dispatcher.backend()) is None:
        return wrapped(*args, **kwargs)
    dispatcher.watch(proposer, build_method(proposer))
    with dispatcher.round(backend):
        return wrapped(*args, **kwargs)


def _dummy_run_v1(wrapped: Any, proposer: Any, args: Any, kwargs: Any) -> Any:
    dispatcher = _dispatcher(proposer)
    if (backend := dispatcher.backend()) is None:
        return wrapped(*args, **kwargs)
    capturing = argument("is_graph_capturing", wrapped, args, kwargs)
    with dispatcher.round(backend, Phase.CAPTURE if capturing else Phase.DUMMY):
        return wrapped(*args, **kwargs)


V1 = Patch(
    name="backends-v1",
    gives=f"{_GIVES}, on the V1 runner",
    hooks=(Wrap(f"{PROPOSER}.propose", _propose_v1), Wrap(f"{PROPOSER}.dummy_run", _dummy_run_v1)),
    needed_by=_has_backend,
    until="0.34.0",
)


def _initialize_kv_cache(wrapped: Any, runner: Any, args: Any, kwargs: Any) -> Any:
    result = wrapped(*args, **kwargs)
    if any(cls.__name__ == "EagleSpeculator" for cls in type(runner.speculator).__mro__):
        # The first pass is built from the batch that the runner's own builder was given.
        for owner in (runner, runner.speculator):
            _dispatcher(runner.speculator).watch(owner, "build", "build_for_cudagraph_capture")
    return result


def _propose_v2(wrapped: Any, speculator: Any, args: Any, kwargs: Any) -> Any:
    dispatcher = _dispatcher(speculator)
    if (backend := dispatcher.backend()) is None:
        return wrapped(*args, **kwargs)
    call = inspect.signature(wrapped).bind(*args, **kwargs)
    given = call.arguments
    if "attn_metadata" in given:
        holder = given
    else:  # up to 0.16 it comes inside the batch
        given["input_batch"] = copy.copy(given["input_batch"])
        holder = vars(given["input_batch"])
    targets = holder["attn_metadata"]
    is_dummy = given.get("dummy_run") or not targets
    with dispatcher.round(backend, Phase.DUMMY if is_dummy else None) as current:
        if targets and getattr(speculator, "can_reuse_target_attn_metadata", True):
            holder["attn_metadata"] = dispatcher.first_pass(current, targets)
        return wrapped(*call.args, **call.kwargs)


def _capture_v2(wrapped: Any, speculator: Any, args: Any, kwargs: Any) -> Any:
    dispatcher = _dispatcher(speculator)
    if (backend := dispatcher.backend()) is None:
        return wrapped(*args, **kwargs)
    with dispatcher.round(backend, Phase.CAPTURE):
        return wrapped(*args, **kwargs)


def _build_attn_metadata(wrapped: Any, instance: Any, args: Any, kwargs: Any) -> Any:
    if (function := selection.swapped_function.get()) is None:
        return wrapped(*args, **kwargs)
    return function(*args, **kwargs)


def _v2(speculator: str, builds: str, capture: str, since: str, until: str | None) -> Patch:
    """The modules under ``spec_decode`` that hold ``EagleSpeculator``, and that build for it."""
    module, builds = (f"{_V2}.spec_decode.{name}" for name in (speculator, builds))
    cls = f"{module}:EagleSpeculator"

    def fits() -> bool:
        found = getattr(resolve(module), "EagleSpeculator", None)
        return hasattr(found, capture) and hasattr(resolve(builds), "build_attn_metadata")

    return Patch(
        name=f"backends-v2-{since.removesuffix('.0')}",
        gives=f"{_GIVES}, on the V2 runner",
        hooks=(
            Wrap(f"{_V2}.model_runner:GPUModelRunner.initialize_kv_cache", _initialize_kv_cache),
            Wrap(f"{cls}.propose", _propose_v2, parameters=("input_batch",)),
            Wrap(f"{cls}.{capture}", _capture_v2),
            Wrap(f"{builds}:build_attn_metadata", _build_attn_metadata),
        ),
        needed_by=lambda launch: _has_backend(launch) and (not until or on_v2_by_request(launch)),
        since=since,
        until=until,
        fits=fits,
    )


V2 = (
    _v2("eagle", "eagle", "capture_model", "0.12.0", "0.17.0"),
    _v2("eagle.speculator", "eagle.speculator", "capture_model", "0.17.0", "0.21.0"),
    _v2("eagle.speculator", "eagle.speculator", "capture", "0.21.0", "0.23.0"),
    _v2("eagle.speculator", "speculator", "capture", "0.23.0", None),
)
