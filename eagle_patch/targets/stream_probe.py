"""Finds which rule gives the residual stream, by running the model.

A rule fits if the model does not notice when all else that a layer returns is thrown away. Each
layer is given what the rule keeps of the unchanged run, so rounding does not add up over layers.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, get_args

from eagle_patch.targets.families import Stream
from eagle_patch.targets.streams import as_tuple, floating_arguments
from eagle_patch.targets.trial import Trial
from eagle_patch.text import logger

#: The relative change that rounding may cause, in float32 and in half precision.
_TOLERANCE, _HALF_TOLERANCE = 1e-3, 0.1
#: How many times as large the other rule's change must be.
_MARGIN = 5


class NoRule(Exception):
    """Its text says what was tried."""


@dataclass(frozen=True)
class Finding:
    stream: Stream
    #: The stream before this stage's first layer, and after each one.
    states: list[Any]


@dataclass
class _Run:
    """What one run gave. The tensors are copies, since fused norms overwrite their inputs."""

    layers: list[Any] = field(default_factory=list)
    #: For each call of a layer, its floating-point arguments.
    given: list[list[Any]] = field(default_factory=list)
    #: Its first result, and its second if that has the same shape.
    returned: list[list[Any]] = field(default_factory=list)
    #: The model's own output. Only the last pipeline stage has one.
    final: list[Any] = field(default_factory=list)


def find_stream(trial: Trial, layers: Sequence[Any], width: int) -> Finding:
    """``layers`` are this stage's. Every rank must call it, and all come to the same result."""
    changes: dict[Stream, float] | str = {}
    try:
        plain = _watched(trial, layers)
        _check_the_chain(plain, layers, width)
        if any(len(results) > 1 for results in plain.returned):
            changes = {rule: _change(rule, plain, trial) for rule in get_args(Stream)}
    except NoRule as error:
        changes = str(error)
    except Exception as error:  # the other stages are waiting
        logger.debug("The probe's run of the model failed.", exc_info=True)
        changes = f"running it on a few tokens raised {error!r}"
    by_rank = _from_all_ranks(changes)
    for failure in (x for x in by_rank if isinstance(x, str)):
        raise NoRule(failure)
    is_half = plain.returned[0][0].element_size() < 4
    rule = _choose([x for x in by_rank if x], _HALF_TOLERANCE if is_half else _TOLERANCE)
    return Finding(rule, [plain.given[0][0], *(_stream(rule, x) for x in plain.returned)])


def _watched(
    trial: Trial, layers: Sequence[Any], rewrite: Callable[[int], list[Any]] | None = None
) -> _Run:
    import torch

    run = _Run()

    def before(layer: Any, args: Any, kwargs: Any) -> None:
        run.layers.append(layer)
        run.given.append([x.clone() for x in floating_arguments(args, kwargs)])

    def after(layer: Any, args: Any, output: Any) -> Any:
        first, *rest = as_tuple(output)
        paired = [x for x in rest[:1] if torch.is_tensor(x) and x.shape == first.shape]
        run.returned.append([x.clone() for x in (first, *paired)])
        return (*rewrite(len(run.returned) - 1), *rest[1:]) if rewrite and paired else None

    with ExitStack() as hooks:
        for layer in dict.fromkeys(layers):
            hooks.enter_context(layer.register_forward_pre_hook(before, with_kwargs=True))
            hooks.enter_context(layer.register_forward_hook(after))
        run.final = [x for x in as_tuple(trial())[:1] if torch.is_tensor(x)]
    return run


def _check_the_chain(run: _Run, layers: Sequence[Any], width: int) -> None:
    if run.layers != list(layers) or len(set(layers)) < len(layers):
        raise NoRule("its layers are not called once each, in order")
    shape = len((run.final or run.returned[0])[0]), width
    for first, *_ in run.returned:
        if first.shape != shape:
            raise NoRule(f"a layer returns the shape {list(first.shape)}, and not {list(shape)}")
        if not first.isfinite().all():
            raise NoRule("a layer returns values that are not finite")
    for (_, (first, *_)), (given, _) in pairwise(zip(run.given, run.returned, strict=True)):
        if not any(x.dtype == first.dtype and x.equal(first) for x in given):
            raise NoRule("a layer is not given what the one before it returned")


def _stream(rule: Stream, results: list[Any]) -> Any:
    return results[0] if rule == "hidden_states" else sum(results)


def _change(rule: Stream, plain: _Run, trial: Trial) -> float:
    """The largest change in any layer's result or in the model's."""
    import torch

    def only_the_stream(number: int) -> list[Any]:
        stream = _stream(rule, plain.returned[number]).clone()
        pair = [stream, torch.zeros_like(stream)]
        ordered = pair if rule == "hidden_states" else pair[::-1]
        return [x.to(like) for x, like in zip(ordered, plain.returned[number], strict=True)]

    run = _watched(trial, plain.layers, only_the_stream)
    pairs = zip([*run.returned, run.final], [*plain.returned, plain.final], strict=True)
    return max(distance(torch.cat(got, -1), torch.cat(wanted, -1)) for got, wanted in pairs if got)


def distance(got: Any, wanted: Any) -> float:
    """The median token's relative distance, since rounding may send a few to other experts."""
    if got.shape != wanted.shape:
        return math.inf
    change = (got.float() - wanted.float()).norm(dim=-1) / (wanted.float().norm(dim=-1) + 1e-30)
    return float(change.nan_to_num(math.inf).median())


def _from_all_ranks(own: Any) -> list[Any]:
    from torch.distributed import all_gather_object
    from vllm.distributed import get_pp_group, get_tp_group

    found = [own]
    for group in (get_tp_group(), get_pp_group()):
        if group.world_size > 1:
            lists: list[Any] = [None] * group.world_size
            all_gather_object(lists, found, group.cpu_group)
            found = [x for theirs in lists for x in theirs]
    return found


def _choose(by_rank: list[dict[Stream, float]], tolerance: float) -> Stream:
    if not by_rank:  # each layer has one result, which is all that the next is given of it
        return "hidden_states"
    changes = {rule: max(x[rule] for x in by_rank) for rule in by_rank[0]}
    best, other = sorted(changes, key=changes.__getitem__)
    if changes[best] <= tolerance < changes[other] >= _MARGIN * changes[best]:
        return best
    tried = ", and ".join(f"only {rule!r} by {changes[rule]:.1%}" for rule in changes)
    raise NoRule(
        f"exactly one rule must leave its layers' results as they are, but keeping {tried} "
        "changed them"
    )
