"""A grammar starts where a request's reasoning ends, and that may be in the middle of a step.

vLLM starts it only with the next step, and may miss the end altogether.
"""

from collections.abc import Sequence
from typing import Any

from eagle_patch.core import Call, Contains, Defines, Gap, Harm, OnInstance, Shape, swapped
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.scheduling import SCHEDULER_STARTED
from eagle_patch.seams.views import Request

_MANAGER = "vllm.v1.structured_output:StructuredOutputManager"
_MASK = OnInstance(f"{_MANAGER}.grammar_bitmask")
_ADVANCE = OnInstance(f"{_MANAGER}.should_advance")
#: On a request's structured output: how many of its tokens have been searched for the end.
_SEARCHED = "_eagle_patch_searched"


def _is_reasoning(manager: Any, request: Request) -> bool:
    has_ended = getattr(request.structured_output_request, "reasoning_ended", None)
    return has_ended is False and not getattr(manager, "enable_in_reasoning", False)


def _after_the_end(
    manager: Any, request: Request, known: int, tokens: Sequence[int]
) -> list[int] | None:
    """``tokens`` follow the request's first ``known``. None if the reasoning goes on."""
    own = getattr(manager, "_get_reasoner", None)
    parser, text = own(request) if own else manager.reasoner, list(request.all_token_ids[:known])
    quickly = getattr(parser, "is_reasoning_end_streaming", None)
    for count, token in enumerate(tokens, 1):
        text.append(token)
        if quickly(text, [token]) if quickly else parser.is_reasoning_end(text):
            return list(tokens[count:])
    return None


def _mask_after_the_end(call: Call[Any]) -> object:
    """Each request has a row for each of its draft tokens, and one more."""
    masks, manager, (requests, names, drafts) = call.proceed(), call.instance, call.args
    end = 0
    for name in sorted(names, key=names.__getitem__) if isinstance(names, dict) else names:
        request, draft = requests[name], drafts.get(name, ())
        end += len(draft) + 1
        if not _is_reasoning(manager, request):
            continue
        known = [token for token in draft if token >= 0]  # the others are placeholders
        if (rest := _after_the_end(manager, request, request.num_tokens, known)) is not None:
            output, start = request.structured_output_request, end - len(draft) - 1
            start += len(known) - len(rest)
            masks = masks.copy()  # the next call writes into the same buffer
            valid = output.grammar.validate_tokens(rest)
            with swapped(output, "reasoning_ended", True):
                own = call.function(requests, {name: 0}, {name: valid})
            masks[start : start + len(own)] = own
    return masks


def _advance_after_the_end(call: Call[Any]) -> object:
    if not _is_reasoning(call.instance, request := call.args[0]):
        return call.proceed()
    output = request.structured_output_request
    known = vars(output).get(_SEARCHED, request.num_prompt_tokens)
    vars(output)[_SEARCHED] = request.num_tokens
    rest = _after_the_end(call.instance, request, known, request.all_token_ids[known:])
    output.reasoning_ended = rest is not None
    if rest:
        output.grammar.accept_tokens(request.request_id, rest)
    return False


def _follow_reasoning(plan: Plan, scheduler: Any) -> None:
    _MASK.wrap(scheduler.structured_output_manager, _mask_after_the_end)
    _ADVANCE.wrap(scheduler.structured_output_manager, _advance_after_the_end)


PATCH = Patch(
    name="reasoning-end",
    gives="structured output that holds from the very token at which reasoning ends",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap(
        "<0.27.0", Shape(Defines(_ADVANCE.where)), fix=Contains(_ADVANCE.where, "new_token_ids")
    ),
    hooks=(SCHEDULER_STARTED.on(_follow_reasoning), _MASK, _ADVANCE),
    upstream=fixed_file("0.27.1", "v1/structured_output/__init__.py"),
)
