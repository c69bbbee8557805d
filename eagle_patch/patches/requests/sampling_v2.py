"""A fault in how the V2 runner samples a batch that has drafts."""

from typing import Any

from eagle_patch.launch.facts import always
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.patching.call import Call
from eagle_patch.patching.probes import Contains
from eagle_patch.patching.wrapping import intercept
from eagle_patch.seams.worker import WORKER


def _start_at_the_first_draft(call: Call[Any]) -> object:
    """The kernel takes a request's first input for its first draft, but that is its last token."""
    if len(inputs := call["input_ids"]) > 1:
        call["input_ids"] = inputs[1:]
    return call.proceed()


def _align_bad_words(plan: Plan, worker: Any) -> None:
    if state := getattr(getattr(worker.model_runner, "sampler", None), "bad_words_state", None):
        intercept(state, "apply_bad_words", _start_at_the_first_draft)


BAD_WORDS = Patch(
    name="bad-words-v2",
    gives="bad_words of several tokens that begin in a draft, on the V2 runner",
    hooks=(WORKER.started.on(_align_bad_words),),
    needed_by=always,
    since="0.17.0",
    until="0.28.0",
    fits=Contains(
        "vllm.v1.worker.gpu.sample.bad_words",
        "tl.load(input_ids_ptr + cur_req_first_pos + spec_offset)",
    ),
    upstream=fixed_file("0.28.0", "v1/worker/gpu/sample/bad_words.py"),
)
