"""The draft reads one token ahead of the target, and so asks for a picture not yet encoded."""

from contextlib import ExitStack

from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.upstream import pull
from eagle_patch.patching.call import Call
from eagle_patch.patching.hooks import Hook
from eagle_patch.patching.probes import Contains, Says
from eagle_patch.patching.wrapping import intercept, swapped
from eagle_patch.seams.runners import V1_RUNNER
from eagle_patch.seams.views import Runner
from eagle_patch.seams.worker import WORKER

_METHOD = "_gather_mm_embeddings"
_GATHER = f"{V1_RUNNER}.{_METHOD}"


def _gather_only_what_is_encoded(call: Call[Runner]) -> object:
    """The draft then gets the placeholder token's own embedding, for that one position."""
    runner = call.instance
    with ExitStack() as swaps:
        for name in runner.input_batch.req_id_to_index if call["shift_computed_tokens"] else ():
            if features := (request := runner.requests[name]).mm_features:
                encoded = [x for x in features if x.identifier in runner.encoder_cache]
                swaps.enter_context(swapped(request, "mm_features", encoded))
        return call.proceed()


def _intercept(plan: Plan, runner: Runner) -> None:
    intercept(runner, _METHOD, _gather_only_what_is_encoded)


PATCH = Patch(
    name="picture-at-chunk-end",
    gives="a picture that begins where a chunk of the prompt ends, which ends the engine",
    hooks=(Hook(_GATHER, parameters=("shift_computed_tokens",)), WORKER.v1_runner.on(_intercept)),
    needed_by=lambda launch: launch.is_multimodal,
    since="0.11.1",
    until="0.24.0",
    fits=WORKER.is_there
    & Says(_GATHER, "Encoder cache miss")
    & Contains(_GATHER, "encoder_output is not None"),
    upstream=pull(46315),
)
