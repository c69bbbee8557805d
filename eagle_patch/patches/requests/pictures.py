"""The head reads one token ahead of the target, and so asks for a picture not yet encoded."""

from contextlib import ExitStack

from eagle_patch.core import Call, Contains, Gap, Harm, OnInstance, Part, Says, moved, swapped
from eagle_patch.core.call import Wrapper
from eagle_patch.launch import Patch
from eagle_patch.patches.upstream import pull
from eagle_patch.seams.runners import V1_RUNNER
from eagle_patch.seams.views import Runner
from eagle_patch.seams.worker import V1_RUNNER_BUILT

_GATHER = OnInstance(f"{V1_RUNNER}._gather_mm_embeddings", parameters=("shift_computed_tokens",))
_ASSERTS_THAT_IT_IS_ENCODED = Contains(_GATHER.where, "shift_computed_tokens") & (
    Contains(_GATHER.where, "req_id in self.encoder_cache")
    | Says(_GATHER.where, "Encoder cache miss")
    & Contains(_GATHER.where, "encoder_output is not None")
)


def _gather_only_what_is_encoded(call: Call[Runner]) -> object:
    """The head then gets the placeholder token's own embedding, for that one position."""
    runner = call.instance
    with ExitStack() as swaps:
        for name in runner.input_batch.req_id_to_index if call["shift_computed_tokens"] else ():
            if features := (request := runner.requests[name]).mm_features:
                encoded = [x for x in features if x.identifier in runner.encoder_cache]
                swaps.enter_context(swapped(request, "mm_features", encoded))
        return call.proceed()


def _gather_all_or_none(call: Call[Runner]) -> object:
    """Up to 0.11.0 a head takes an embedding for each placeholder of the step, or for none."""
    try:
        return call.proceed()
    except AssertionError:
        if not call["shift_computed_tokens"]:
            raise
        return []


def _gathering_with(wrapper: Wrapper) -> Part:
    return V1_RUNNER_BUILT.on(lambda plan, runner: _GATHER.wrap(runner, wrapper))


PATCH = Patch(
    name="picture-at-chunk-end",
    gives="a picture that begins where a chunk of the prompt ends",
    without_it=Harm.CRASH,
    needed_by=lambda launch: launch.is_multimodal,
    gap=Gap(">=0.10.1,<0.24.0", _ASSERTS_THAT_IT_IS_ENCODED),
    hooks=(
        _GATHER,
        moved(
            "0.11.1",
            Contains(_GATHER.where, "is_mm_embed"),
            *map(_gathering_with, (_gather_all_or_none, _gather_only_what_is_encoded)),
        ),
    ),
    upstream=pull(46315),
)
