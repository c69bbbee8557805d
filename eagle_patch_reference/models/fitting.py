"""Fits heads to a trace, and predicts how many of their tokens an engine will accept.

Speculation is lossless, so an engine's output is right even when its draft is fed garbage. Only the
accepted counts of a draft that depends on its input show that the input was right.
"""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from eagle_patch_reference.models.heads import Eagle3Head, Head
from eagle_patch_reference.models.targets import Trace
from eagle_patch_reference.release import is_before

_MAX_STEPS = 2000
#: How far a keyed head's guess leads: enough for half precision.
_MARGIN = 2.0
#: A lead that float32 rounding cannot overturn.
_ROUNDING = 5e-4
_NARROW_LEAD = 0.05
_ATTENTION_GAIN = 3.0
_ONE_WRONG_IN = 5


def fit_keyed(
    head: Eagle3Head, trace: Trace, ids: tuple[int, ...], wrong_scale: float | None = None
) -> None:
    """Make the first guess right from the states ``ids``, and wrong if any one is a layer off.

    Attention and MLP are zeroed, so the head is ``lm_head(norm(fc(states)))``. It says nothing
    about the draft's attention or later steps: ``fit_with_attention`` does.

    The norm hides the states' size. A head with ``attention_bias`` keeps its output bias to measure
    them by, and so can be wrong at ``wrong_scale`` too.
    """
    for layer in head.layers:
        for parameter in (*layer.self_attn.parameters(), *layer.mlp.parameters()):
            parameter.requires_grad_(False).zero_()
    mask = trace.drafting_positions()
    others = [
        (*ids[:slot], other, *ids[slot + 1 :])
        for slot in range(len(ids))
        for other in (ids[slot] - 1, ids[slot] + 1)
        if other in range(len(trace.states))
    ]
    states = torch.stack([trace.aux(choice)[mask] for choice in (ids, *others)])
    offset = torch.zeros(())
    if wrong_scale:
        states = torch.cat([states, states[:1] * wrong_scale])
        offset = head.layers[0].self_attn.o_proj.bias.normal_().requires_grad_()
    answers = _labels(head, trace, 1)[0, mask]
    decoy = next(i for i in range(len(head.vocabulary)) if i not in answers)

    def loss() -> Tensor | None:
        stream = head.combine(states)
        if head.config.get("norm_before_residual"):
            stream = head.layers[0].hidden_norm(stream)
        output = head.norm(stream + offset)
        right = head.logits(output[0])
        weight = head.lm_head.weight
        lead_when_wrong = (output[1:] * (weight[answers] - weight[decoy])).sum(-1)
        if _lead(right, answers).min() > _MARGIN and lead_when_wrong.max() < -_MARGIN:
            return None
        wrong = torch.nn.functional.softplus(lead_when_wrong + _MARGIN).mean()
        return cross_entropy(right, answers) + wrong

    _minimise(head, loss)


def fit_with_attention(head: Head, trace: Trace, states: Tensor, steps: int, share: float) -> None:
    """Fit the head around strong, random attention until ``share`` of its guesses are right.

    Stopping short of 1 leaves rejections for the engine to recover from. The guesses are so
    narrow that one key too many or too few in the draft's attention changes some.
    """
    _fix_strong_attention(head)
    mask = trace.drafting_positions()
    labels = _labels(head, trace, steps)[:, mask].flatten()

    def loss() -> Tensor | None:
        logits = head.logits(head(trace.tokens, states, steps)[:, mask]).flatten(0, 1)
        lead = _lead(logits, labels)
        if (lead > 0).float().mean() >= share and lead.abs().min() > _ROUNDING:
            return None
        if lead.median() < -1:  # too far off for the sharper loss below
            return cross_entropy(logits, labels)
        return (lead - _NARROW_LEAD).square().mean()

    _minimise(head, loss)


def fit_decisively(head: Head, trace: Trace, states: Tensor, steps: int) -> None:
    """Likewise, but every guess, right or wrong, leads by enough for half precision."""
    _fix_strong_attention(head)
    mask = trace.drafting_positions()
    labels = _labels(head, trace, steps)[:, mask].flatten()
    labels[::_ONE_WRONG_IN] = next(i for i in range(len(head.vocabulary)) if i not in labels)

    def loss() -> Tensor | None:
        logits = head.logits(head(trace.tokens, states, steps)[:, mask]).flatten(0, 1)
        return None if _lead(logits, labels).min() > _MARGIN else cross_entropy(logits, labels)

    _minimise(head, loss)


def _fix_strong_attention(head: Head) -> None:
    for layer in head.layers:
        for name, parameter in layer.self_attn.named_parameters():
            parameter.requires_grad_(False).mul_(1 if "norm" in name else _ATTENTION_GAIN)


@torch.no_grad()
def expected_counts(head: Head, trace: Trace, states: Tensor, steps: int) -> tuple[int, list[int]]:
    """The drafts in a greedy run of the trace's prompts, and the accepted tokens per position."""
    guesses = head.logits(head(trace.tokens, states, steps)).argmax(-1)
    return counts_of(guesses == _labels(head, trace, steps), trace)


def counts_of(is_right: Tensor, trace: Trace) -> tuple[int, list[int]]:
    """The same, from whether each guess is right: ``[steps, prompts, tokens]``."""
    runs, steps = is_right.cumprod(0).sum(0), len(is_right)
    # These releases' scheduler tests no draft token that would take a request past `max_tokens`.
    trims_last_draft = is_before("0.12.0") and not is_before("0.11.1")
    drafts, accepted = 0, [0] * steps
    for row, prompt_length in zip(runs.tolist(), trace.prompt_lengths, strict=True):
        generated = 1
        while generated < trace.new_tokens:
            run = row[prompt_length + generated - 2]
            if trims_last_draft:
                room = trace.new_tokens - generated - 1
                if not room:
                    break
                run = min(run, room)
            drafts += 1
            for position in range(run):
                accepted[position] += 1
            generated += run + 1
    return drafts, accepted


def _labels(head: Head, trace: Trace, steps: int) -> Tensor:
    ahead = torch.stack([trace.tokens.roll(-step - 2, dims=1) for step in range(steps)])
    return torch.searchsorted(head.vocabulary, ahead)


def _lead(logits: Tensor, labels: Tensor) -> Tensor:
    """How far the right logit is above the best of the others."""
    right = logits.gather(-1, labels[:, None])[:, 0]
    return right - logits.scatter(-1, labels[:, None], -torch.inf).amax(-1)


def _minimise(head: Head, loss: Callable[[], Tensor | None]) -> None:
    """Take Adam steps until ``loss`` returns None."""
    optimiser = torch.optim.Adam([p for p in head.parameters() if p.requires_grad], lr=2e-3)
    for _ in range(_MAX_STEPS):
        value = loss()
        if value is None:
            return
        optimiser.zero_grad()
        value.backward()
        optimiser.step()
    raise RuntimeError(f"the head did not fit its trace in {_MAX_STEPS} steps")
