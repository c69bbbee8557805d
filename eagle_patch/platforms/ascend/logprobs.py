"""Some of their runners take vLLM's logprobs for the counts that it used to return."""

from typing import Any

from eagle_patch.core import Call, Contains, Passes
from eagle_patch.launch import Plan
from eagle_patch.platforms.ascend.caches import RUNNER
from eagle_patch.seams.planned import around

_BOOKKEEPING = f"{RUNNER}._bookkeeping_sync"
ARE_MISTAKEN = Contains(_BOOKKEEPING, "logprobs_tensors.tolists(cu_num_tokens)") & Passes(
    _BOOKKEEPING, "RejectionSampler.parse_output", "logprobs_tensors"
)


def _take_them_from_the_counts(plan: Plan, call: Call[Any]) -> object:
    lists, *rest = call.proceed()
    counts = getattr(lists, "cu_num_generated_tokens", None)
    return counts if isinstance(counts, type(lists)) else lists, *rest


HOOK = around(_BOOKKEEPING, _take_them_from_the_counts)
