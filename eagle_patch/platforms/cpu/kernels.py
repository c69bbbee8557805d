"""Our ops in place of the steps that vLLM has only as Triton kernels.

They stay in vLLM's modules for as long as the worker lives. Nothing could have called what they
replace, since the CPU build has no Triton.
"""

import functools
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from eagle_patch.core import Defines, Gap, Harm, Hook, resolve
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.requests.common import SAMPLER_MODULE
from eagle_patch.platforms.cpu.runner import ITS_SPECULATION, REFUSES, RUNNER_BUILT, SPECULATES_FROM
from eagle_patch.seams.drafting import PROPOSER_MODULE
from eagle_patch.seams.views import Runner, Tensor

_SAMPLE = f"{SAMPLER_MODULE}:rejection_sample"
_DRAW = f"{SAMPLER_MODULE}:generate_uniform_probs"


@dataclass(frozen=True)
class _Launchable:
    """A Triton kernel is called as ``kernel[grid](...)``."""

    function: Callable[..., None]

    def __getitem__(self, grid: object) -> Callable[..., None]:
        return self.function


def _accept(
    drafts: Tensor,
    counts: list[int],
    longest: int,
    ends: Tensor,
    draft_probabilities: None,
    scores: Tensor,
    bonus: Tensor,
    sampling: Any,
    *,
    takes_logits: bool,
) -> Tensor:
    from eagle_patch_ops import steps

    assert draft_probabilities is None, "these releases' heads draft greedily"
    draws = None
    if not sampling.all_greedy:
        scores = scores.softmax(1) if takes_logits else scores
        draws = resolve(_DRAW)(len(drafts), counts, sampling.generators, scores.device)
        draws.masked_fill_(_for_each_token(sampling.temperature <= 0, ends), -1)
    return steps.accept_drafts(
        drafts, ends, steps.pick_tokens(scores, draws), bonus.flatten(), longest
    )


def _for_each_token(values: Tensor, ends: Tensor) -> Tensor:
    return values.repeat_interleave(ends.diff(prepend=ends.new_zeros(1)))


@_Launchable
def _expand(output: Tensor, values: Tensor, ends: Tensor, old: int, new: int, **_: int) -> None:
    output.copy_(_for_each_token(values.masked_fill(values == old, new), ends))


@_Launchable
def _find_last_accepted(ends: Tensor, counts: Tensor, starts: Tensor, *rest: Any) -> None:
    from eagle_patch_ops import steps

    *outputs, requests = rest  # before 0.14 there is only the first output
    found = steps.last_accepted(ends[:requests], counts[:requests], starts[: requests + 1])
    for output, values in zip(outputs, found, strict=False):
        output.copy_(values)


@_Launchable
def _advance(
    positions: Tensor,
    table: Tensor,
    table_stride: int,
    lengths: Tensor,
    new_positions: Tensor,
    slots: Tensor,
    **sizes: int,
) -> None:
    from eagle_patch_ops import steps

    size, limits = len(positions), (sizes["block_size"], sizes["max_model_len"])
    new_positions[:size], slots[:size], lengths[:size] = steps.next_positions(
        positions, lengths[:size], table, *limits
    )
    slots[size:] = -1


def _put(where: str, function: object) -> None:
    module, _, name = where.partition(":")
    setattr(sys.modules[module], name, function)


def _use_our_sampler(plan: Plan, runner: Runner) -> None:
    if not isinstance(theirs := resolve(_SAMPLE), functools.partial):
        takes_logits = "target_logits" in inspect.signature(theirs).parameters
        _put(_SAMPLE, functools.partial(_accept, takes_logits=takes_logits))
    _put(_EXPAND, _expand)


_EXPAND = f"{SAMPLER_MODULE}:expand_kernel"

ACCEPT = Patch(
    name="cpu-accept-drafts",
    gives="greedy and sampled drafts tested without Triton",
    without_it=Harm.CRASH,
    gap=Gap(f"<{SPECULATES_FROM}", REFUSES),
    hooks=(Hook(_SAMPLE), Hook(_DRAW), Hook(_EXPAND), RUNNER_BUILT.on(_use_our_sampler)),
    upstream=ITS_SPECULATION,
)


def _kernel(name: str, gives: str, where: str, ours: _Launchable, since: str) -> Patch:
    hooks = Hook(where), RUNNER_BUILT.on(lambda plan, runner: _put(where, ours))
    gap = Gap(f">={since},<{SPECULATES_FROM}", REFUSES & Defines(where))
    return replace(ACCEPT, name=name, gives=gives, gap=gap, hooks=hooks)


OF_HEADS = (
    _kernel(
        "cpu-draft-inputs",
        "the head's inputs prepared without Triton",
        f"{PROPOSER_MODULE}:eagle_prepare_inputs_padded_kernel",
        _find_last_accepted,
        since="0.12.0",
    ),
    _kernel(
        "cpu-draft-positions",
        "the positions of the head's later passes prepared without Triton",
        "vllm.v1.spec_decode.utils:eagle_step_slot_mapping_metadata_kernel",
        _advance,
        since="0.18.0",
    ),
)
