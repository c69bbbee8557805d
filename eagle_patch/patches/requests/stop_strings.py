"""A stop string may be complete before the last of a step's tokens.

The front end then cuts the text, but still returns the later tokens and their logprobs.
"""

from typing import Any

from eagle_patch.core import Call, Contains, Defines, Gap, Harm, OnInstance
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.requests.common import ASYNC_FRONT_END_BUILT
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.planned import after_building

_WRAPPED = _ADD, _UPDATE, _ADD_LOGPROBS = (
    OnInstance("vllm.v1.engine.output_processor:OutputProcessor.add_request"),
    OnInstance("vllm.v1.engine.detokenizer:BaseIncrementalDetokenizer.update"),
    OnInstance("vllm.v1.engine.logprobs:LogprobsProcessor._update_sample_logprobs"),
)


class _Trimmer:
    """For one request."""

    def __init__(self) -> None:
        #: How many of the step's tokens count, once a stop string is complete.
        self._kept: int | None = None

    def detokenize(self, call: Call[object]) -> object:
        tokens, ends_on_a_stop_token = call.args
        for count, token in enumerate(tokens, 1):
            if found := call.function([token], ends_on_a_stop_token and count == len(tokens)):
                self._kept = count
                del tokens[count:]  # the caller goes on to return this list
                return found
        return None

    def add_logprobs(self, call: Call[object]) -> object:
        [lists], kept = call.args, self._kept
        rows = (column[:kept] for column in lists[:3])
        return call.function(type(lists)(*rows, *lists[3:]))


def _add_request(call: Call[Any]) -> object:
    result, request = call.proceed(), call.args[0] if call.args else call["request"]
    if request.sampling_params and request.sampling_params.stop:
        state, trimmer = call.instance.request_states[request.request_id], _Trimmer()
        _UPDATE.wrap(state.detokenizer, trimmer.detokenize)
        _ADD_LOGPROBS.wrap(state.logprobs_processor, trimmer.add_logprobs)
    return result


def _start_front_end(plan: Plan, front_end: Any) -> None:
    _ADD.wrap(front_end.output_processor, _add_request)


PATCH = Patch(
    name="stop-strings",
    gives="no tokens or logprobs after a stop string",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap("<0.32.0", Defines(_UPDATE.where), fix=Contains(_UPDATE.where, "token_offsets")),
    hooks=(
        after_building("vllm.v1.engine.llm_engine:LLMEngine").on(_start_front_end),
        ASYNC_FRONT_END_BUILT.on(_start_front_end),
        *_WRAPPED,
    ),
    upstream=fixed_file("0.32.0", "v1/engine/detokenizer.py"),
)
