"""Short cuts to the best token. On a CPU, each pass over a vocabulary shows in a step's time."""

from typing import Any, NamedTuple

from eagle_patch.core import Call, Gap, Harm, Hook, OnInstance, resolve
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.requests.common import APPLIES_OPTIONS, SAMPLER
from eagle_patch.platforms.cpu.runner import REFUSES, RUNNER_BUILT, SPECULATES_FROM
from eagle_patch.seams.drafting import DRAFTER_LOADED
from eagle_patch.seams.loading import COMPUTE_LOGITS
from eagle_patch.seams.views import Module, Proposer, Runner, Tensor

_TEST_DRAFTS = OnInstance(f"{SAMPLER}.forward", parameters=("logits", "sampling_metadata"))
_OUTPUT = "vllm.v1.outputs:SamplerOutput"
#: By class, where vLLM's own processors keep the requests that they act on.
_REQUESTS_OF = {"MinTokensLogitsProcessor": "min_toks", "LogitBiasLogitsProcessor": "biases"}


def _is_plain(sampling: Any) -> bool:
    """Whether every request wants only the token with the highest logit, as it stands."""
    return bool(
        sampling.all_greedy
        and sampling.no_penalties
        and sampling.max_num_logprobs is None
        and sampling.allowed_token_ids_mask is None
        and not sampling.bad_words_token_ids
        and not any(
            getattr(processor, _REQUESTS_OF.get(type(processor).__name__, ""), True)
            for processor in sampling.logitsprocs.non_argmax_invariant
        )
    )


def _test_by_the_logits(call: Call[object]) -> object:
    from eagle_patch_ops import steps

    drafts, _, logits, sampling = call.args
    if not _is_plain(sampling):
        return call.proceed()
    best = steps.pick_tokens(logits, None)
    tokens = steps.accept_drafts(
        drafts.draft_token_ids,
        drafts.cu_num_draft_tokens,
        best[drafts.target_logits_indices],
        best[drafts.bonus_logits_indices],
        drafts.max_spec_len,
    )
    return resolve(_OUTPUT)(sampled_token_ids=tokens, logprobs_tensors=None)


def _shorten_greedy_sampling(plan: Plan, runner: Runner) -> None:
    if sampler := getattr(runner, "rejection_sampler", None):  # only the last stage has one
        _TEST_DRAFTS.wrap(sampler, _test_by_the_logits)


SAMPLING = Patch(
    name="cpu-greedy-sampling",
    gives="greedy drafts tested without copies of the logits and a softmax",
    without_it=Harm.SLOWER,
    gap=Gap(f">=0.11.1,<{SPECULATES_FROM}", REFUSES & APPLIES_OPTIONS),
    hooks=(
        _TEST_DRAFTS,
        Hook(_OUTPUT),
        RUNNER_BUILT.on(_shorten_greedy_sampling),
    ),
)


class _Picked(NamedTuple):
    """Stands for the head's logits, of which these releases' proposers take only the argmax."""

    tokens: Tensor

    def argmax(self, dim: int) -> Tensor:
        return self.tokens


def _pick_from_own_vocabulary(plan: Plan, proposer: Proposer, target: Module) -> None:
    """An EAGLE-3 head would first spread its logits over the target's whole vocabulary."""
    from eagle_patch_ops import steps

    head = proposer.model

    def pick(call: Call[Module]) -> _Picked:
        if (offsets := getattr(head, "draft_id_to_target_id", None)) is None:
            return _Picked(steps.pick_tokens(call.proceed(), None))
        tokens = steps.pick_tokens(head.logits_processor(head.lm_head, call.args[0]), None)
        return _Picked((tokens + offsets[tokens]).clamp_(max=plan.launch.target.vocab_size - 1))

    COMPUTE_LOGITS.wrap(head, pick)


DRAFTING = Patch(
    name="cpu-greedy-drafting",
    gives="the head's token picked from its own, smaller vocabulary",
    without_it=Harm.SLOWER,
    needed_by=lambda launch: launch.method.is_eagle,
    gap=Gap(f"<{SPECULATES_FROM}", REFUSES),
    hooks=(DRAFTER_LOADED.on(_pick_from_own_vocabulary), COMPUTE_LOGITS),
)
