"""The draft reads one token ahead of the target, and so asks for a picture not yet encoded."""

from contextlib import ExitStack

from eagle_patch.launch.plan import Patch
from eagle_patch.patches.upstream import pull
from eagle_patch.patching.call import Call, Wrapper
from eagle_patch.patching.hooks import Hook
from eagle_patch.patching.probes import Contains, Says
from eagle_patch.patching.wrapping import intercept, swapped
from eagle_patch.seams.runners import V1_RUNNER
from eagle_patch.seams.views import Runner
from eagle_patch.seams.worker import WORKER, WORKER_UP_TO_0_11, WorkerStart

_METHOD = "_gather_mm_embeddings"
_GATHER = f"{V1_RUNNER}.{_METHOD}"
_ASSERTS_THAT_IT_IS_ENCODED = Contains(_GATHER, "shift_computed_tokens") & (
    Contains(_GATHER, "req_id in self.encoder_cache")
    | Says(_GATHER, "Encoder cache miss") & Contains(_GATHER, "encoder_output is not None")
)


def _gather_only_what_is_encoded(call: Call[Runner]) -> object:
    """The draft then gets the placeholder token's own embedding, for that one position."""
    runner = call.instance
    with ExitStack() as swaps:
        for name in runner.input_batch.req_id_to_index if call["shift_computed_tokens"] else ():
            if features := (request := runner.requests[name]).mm_features:
                encoded = [x for x in features if x.identifier in runner.encoder_cache]
                swaps.enter_context(swapped(request, "mm_features", encoded))
        return call.proceed()


def _gather_all_or_none(call: Call[Runner]) -> object:
    """Up to 0.11.0 a draft takes an embedding for each placeholder of the step, or for none."""
    try:
        return call.proceed()
    except AssertionError:
        if not call["shift_computed_tokens"]:
            raise
        return []


def _patch(name: str, start: WorkerStart, wrapper: Wrapper, since: str, until: str) -> Patch:
    return Patch(
        name=name,
        gives="a picture that begins where a chunk of the prompt ends, which ends the engine",
        hooks=(
            Hook(_GATHER, parameters=("shift_computed_tokens",)),
            start.v1_runner.on(lambda plan, runner: intercept(runner, _METHOD, wrapper)),
        ),
        needed_by=lambda launch: launch.is_multimodal,
        since=since,
        until=until,
        fits=start.is_there & _ASSERTS_THAT_IT_IS_ENCODED,
        upstream=pull(46315),
    )


PATCHES = (
    _patch("picture-at-chunk-end-0.10", WORKER_UP_TO_0_11, _gather_all_or_none, "0.10.1", "0.11.1"),
    _patch("picture-at-chunk-end", WORKER, _gather_only_what_is_encoded, "0.11.1", "0.24.0"),
)
