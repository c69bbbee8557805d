"""A fault in how the V2 runner samples a batch that has drafts."""

from typing import Any

from eagle_patch.core import Call, Contains, Gap, Harm, OnInstance
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.worker import V2_RUNNER_BUILT

_APPLY = OnInstance(
    "vllm.v1.worker.gpu.sample.bad_words:BadWordsState.apply_bad_words", parameters=("input_ids",)
)


def _start_at_the_first_draft(call: Call[Any]) -> object:
    """The kernel takes a request's first input for its first draft, but that is its last token."""
    if len(inputs := call["input_ids"]) > 1:
        call["input_ids"] = inputs[1:]
    return call.proceed()


def _align_bad_words(plan: Plan, runner: Any) -> None:
    if state := getattr(getattr(runner, "sampler", None), "bad_words_state", None):
        _APPLY.wrap(state, _start_at_the_first_draft)


BAD_WORDS = Patch(
    name="bad-words-v2",
    gives="bad_words of several tokens that begin in a draft, on the V2 runner",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap(
        ">=0.17.0,<0.28.0",
        Contains(
            _APPLY.module,
            "tl.load(input_ids_ptr + cur_req_first_pos + spec_offset)",
        ),
    ),
    hooks=(V2_RUNNER_BUILT.on(_align_bad_words), _APPLY),
    upstream=fixed_file("0.28.0", "v1/worker/gpu/sample/bad_words.py"),
)
