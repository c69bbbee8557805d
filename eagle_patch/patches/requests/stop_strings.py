"""A stop string may be complete before the last of a step's tokens.

The front end then cuts the text, but still returns the later tokens and their logprobs.
"""

from typing import Any

from eagle_patch.launch.facts import always
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.patching.call import Call
from eagle_patch.patching.probes import Contains, Defines, Probe
from eagle_patch.patching.wrapping import intercept
from eagle_patch.seams.planned import around, in_argument

_UPDATE = "vllm.v1.engine.detokenizer:BaseIncrementalDetokenizer.update"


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
        intercept(state.detokenizer, "update", trimmer.detokenize)
        intercept(state.logprobs_processor, "_update_sample_logprobs", trimmer.add_logprobs)
    return result


def _start_front_end(plan: Plan, call: Call[Any]) -> None:
    call.proceed()
    intercept(call.instance.output_processor, "add_request", _add_request)


def _patch(name: str, front_end: str, where: str) -> Patch:
    return Patch(
        name=f"stop-strings-{name}",
        gives=f"no tokens or logprobs after a stop string, {where}",
        hooks=(
            around(f"vllm.v1.engine.{front_end}.__init__", _start_front_end, find_plan=in_argument),
        ),
        needed_by=always,
        until="0.32.0",
        probe=Probe(problem=Defines(_UPDATE), fix=Contains(_UPDATE, "token_offsets")),
        upstream=fixed_file("0.32.0", "v1/engine/detokenizer.py"),
    )


PATCHES = (
    _patch("offline", "llm_engine:LLMEngine", "from `vllm.LLM`"),
    _patch("server", "async_llm:AsyncLLM", "from the server"),
)
