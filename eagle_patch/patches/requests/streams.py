"""The server's parsers for tool calls and reasoning expect one token in each delta of a stream."""

import re
from collections import deque
from typing import Any

from eagle_patch.core import Call, Harm, OnInstance
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.requests.common import ASYNC_FRONT_END_BUILT
from eagle_patch.patches.upstream import issue

_MODULE = "vllm.v1.engine.output_processor"
_WRAPPED = _PROCESS, _COUNT, _PUT, _GET, _GET_NOW = (
    OnInstance(f"{_MODULE}:OutputProcessor.process_outputs"),
    OnInstance(f"{_MODULE}:OutputProcessor._update_stats_from_output"),
    *(OnInstance(f"{_MODULE}:RequestOutputCollector.{x}") for x in ("put", "get", "get_nowait")),
)
#: The ids of `/v1/completions`, which has no parser. With n > 1 they begin with a number.
_UNPARSED = re.compile(r"(\d+_)?cmpl-")


def _keep_deltas_apart(queue: Any) -> None:
    """vLLM's queue holds one delta, and joins to it those that come before it is taken."""
    waiting: deque[object] = deque()

    def put(call: Call[Any]) -> None:
        if isinstance(call.args[0], Exception) or (queue.output is None and not waiting):
            call.proceed()
        else:
            waiting.append(call.args[0])

    def get(call: Call[Any]) -> object:
        if queue.output is None and waiting:
            type(queue).put(queue, waiting.popleft())
        return call.proceed()

    _PUT.wrap(queue, put)
    _GET.wrap(queue, get)
    _GET_NOW.wrap(queue, get)


def _pieces(output: Any, state: Any) -> list[Any]:
    """One for each token. The last has all that concerns the step as a whole."""
    import msgspec

    tokens, queue = output.new_token_ids, getattr(state, "queue", None)
    is_streamed = len(tokens) > 1 and queue and queue.aggregate and not state.is_prefilling
    if not is_streamed or _UNPARSED.match(output.request_id):
        return [output]
    if _PUT.name not in vars(queue):
        _keep_deltas_apart(queue)
    parts: list[dict[str, Any]] = [{"new_token_ids": [token]} for token in tokens]
    if logprobs := getattr(output, "new_logprobs", None):
        for i, part in enumerate(parts):
            part["new_logprobs"] = type(logprobs)(*(column[i : i + 1] for column in logprobs[:3]))
    earlier = (type(output)(output.request_id, **part) for part in parts[:-1])
    return [*earlier, msgspec.structs.replace(output, **parts[-1])]


def _process_token_by_token(call: Call[Any]) -> object:
    (outputs, *rest), states = call.args, call.instance.request_states
    split = [_pieces(output, states.get(output.request_id)) for output in outputs]
    if sum(map(len, split)) == len(outputs):
        return call.proceed()
    call.args = [piece for pieces in split for piece in pieces], *rest
    if packed := call["packed_logprobs"]:  # from 0.36.0, for all outputs at once
        starts = packed.cu_num_generated_tokens[call["first_output_idx"] or 0 :]
        own = [starts[i] + j for i, pieces in enumerate(split) for j in range(len(pieces))]
        call["packed_logprobs"] = packed._replace(cu_num_generated_tokens=own)
        call["first_output_idx"] = 0
    wholes = {id(pieces[0]): output for pieces, output in zip(split, outputs, strict=True)}

    def count_each_step_once(inner: Call[Any]) -> None:
        state, piece, *more = inner.args
        if whole := wholes.get(id(piece)):
            inner.function(state, whole, *more)

    with _COUNT.wrapped(call.instance, count_each_step_once):
        return call.proceed()


def _split_streams(plan: Plan, front_end: Any) -> None:
    _PROCESS.wrap(front_end.output_processor, _process_token_by_token)


PATCH = Patch(
    name="one-token-deltas",
    gives="streamed tool calls and reasoning that are parsed as they are without speculation",
    without_it=Harm.WRONG_ANSWERS,
    hooks=(ASYNC_FRONT_END_BUILT.on(_split_streams), *_WRAPPED),
    upstream=issue(43221),
)
