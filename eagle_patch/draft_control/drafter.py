"""The drafter carries out the scheduler's order: fewer passes, and offers in place of its drafts.

Nothing is read back from the device.
"""

import itertools
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from eagle_patch.backends.lookup import drafter_of
from eagle_patch.core import Call, OnInstance, swapped
from eagle_patch.draft_control import head_graphs
from eagle_patch.draft_control.orders import Offers, Order, order_of
from eagle_patch.launch import Plan
from eagle_patch.launch.facts import has_vllms_block_drafter
from eagle_patch.seams.device import can_pin_memory
from eagle_patch.seams.drafting import DRAFTING, LENGTH, SPECULATOR, Newest, newest_on_v1
from eagle_patch.seams.loading import COMPUTE_LOGITS
from eagle_patch.seams.runners import V1_EXECUTE, V2_EXECUTE, kind_of
from eagle_patch.seams.views import Tensor

_FOLLOWER = "_eagle_patch_follower"
PROPOSE_ON_V1, PROPOSE_ON_V2 = OnInstance(DRAFTING.where), OnInstance(f"{SPECULATOR}.propose")


class Follower:
    """Holds a step's order from the runner's ``execute_model`` until its drafter's turn."""

    def __init__(self, plan: Plan, runner: Any, drafter: Any) -> None:
        self._launch, self._runner, self._drafter = plan.launch, runner, drafter
        self._is_v2 = kind_of(runner) == "v2"
        # A runner that counts its drafts leaves out -1. Any other may feed it to the model.
        self._filling = -1 if hasattr(runner, "_get_num_drafted_and_verified") else 0
        self._order: Order | None = None
        launch = plan.launch
        #: Our block drafter can be asked for no tokens.
        self._fewest = int(not launch.method.is_ours)
        self._can_skip_logits = launch.method.has_drafter and not launch.drafting.probabilistic_by
        self._drafts_all = launch.makes_every_pass

    def execute_model(self, call: Call[Any]) -> object:
        self._order = order_of(call.args[0] if call.args else call["scheduler_output"])
        return call.proceed()

    def draft(
        self,
        call: Call[Any],
        find_newest: Callable[[Call[Any]], Newest],
        length_in: tuple[object, str] | None,
    ) -> object:
        """``length_in`` is the attribute that the drafter's loop goes by, if it may be changed."""
        from torch.nn.functional import pad

        order, self._order = self._order, None
        if order is None:  # a dummy run
            return call.proceed()
        longest = self._launch.num_speculative_tokens
        asked = call.kwargs.get(LENGTH, longest)
        length = min(order.length, asked)
        if length == asked and not order.offers:
            return call.proceed()
        newest = find_newest(call) if order.offers else None  # before the drafter advances them
        is_shorter = length < asked and not self._drafts_all
        drafts = self._draft_fewer(call, length, length_in) if is_shorter else call.proceed()
        # The runner goes by the width that it asked for, whatever is tested.
        drafts = pad(drafts[:, :length], (0, longest - length), value=self._filling)
        if newest and order.offers:
            batch = call.args[0] if self._is_v2 else self._runner.input_batch
            drafts = _with_offers(drafts, batch.req_ids, order.offers, newest)
        return drafts if self._is_v2 else drafts[:, :asked]

    def _draft_fewer(
        self, call: Call[Any], length: int, length_in: tuple[object, str] | None
    ) -> Any:
        """The first pass always runs, since it fills the head's cache. Its logits need not."""
        with ExitStack() as changes:
            changes.enter_context(head_graphs.graphs_for(self._drafter, length))
            if LENGTH in call.kwargs:
                call[LENGTH] = length
            elif length_in:
                changes.enter_context(swapped(*length_in, max(length, self._fewest)))
                if not length and self._can_skip_logits:
                    changes.enter_context(COMPUTE_LOGITS.wrapped(self._drafter.model, _no_logits))
            return call.proceed()


def _no_logits(call: Call[Any]) -> Tensor:
    return call.args[0].new_zeros(len(call.args[0]), 1)


def _with_offers(drafts: Tensor, names: list[str], offers: Offers, newest: Newest) -> Tensor:
    """Where an offer has the newest token at its index, the tokens after it become the draft."""
    import numpy as np
    import torch

    # A row for each request, and a last one for the offers to requests that sit this step out.
    row_of, count = dict(zip(names, itertools.count())), len(names)
    rows = np.fromiter(map(row_of.get, offers.names, itertools.repeat(count)), np.int64)
    on_host = np.full((count + 1, 2 + offers.tokens.shape[1]), -1)
    # A row may be tested to its offer's length even if that is not taken, and -1 is no token.
    on_host[rows, 0], on_host[rows, 1], on_host[rows, 2:] = 0, offers.starts, offers.tokens
    table = torch.from_numpy(on_host[:count])
    table = (table.pin_memory() if can_pin_memory() else table).to(drafts.device, non_blocking=True)
    least, starts, tokens = table.tensor_split((1, 2), dim=1)
    width = 1 + drafts.shape[1]
    offsets = newest.indices[:count, None] - starts
    nearest = offsets.clamp(0, tokens.shape[1] - width)
    run = tokens.gather(1, nearest + torch.arange(width, device=drafts.device))
    follows = (offsets == nearest) & (run[:, :1] == newest.tokens[:count, None])
    drafts[:count] = torch.where(follows, run[:, 1:], drafts[:count].maximum(least))
    return drafts


def follow_on_v1(plan: Plan, runner: Any) -> None:
    if drafter := drafter_of(runner):
        follower = vars(drafter)[_FOLLOWER] = Follower(plan, runner, drafter)
        V1_EXECUTE.wrap(runner, follower.execute_model)
        if has_vllms_block_drafter(plan.launch):  # which is of no class that we wrap
            PROPOSE_ON_V1.wrap(drafter, lambda call: follower.draft(call, newest_on_v1, None))


def follow_on_v2(plan: Plan, runner: Any) -> None:
    if not (drafter := drafter_of(runner)):
        return
    follower = Follower(plan, runner, drafter)
    # 0.20 also takes the width of its first pass's graph from this attribute.
    is_baked = str(plan.launch.release).startswith("0.20.")
    is_eager = runner.vllm_config.model_config.enforce_eager
    length_in = (drafter, "num_speculative_steps") if is_eager or not is_baked else None

    def newest_on_v2(call: Call[Any]) -> Newest:
        batch = call.args[0]
        tokens = runner.req_states.last_sampled_tokens[batch.idx_mapping, 0]
        rejected = call["num_rejected"][: len(tokens)]
        return Newest(tokens, batch.seq_lens[: len(tokens)] - rejected)

    V2_EXECUTE.wrap(runner, follower.execute_model)
    PROPOSE_ON_V2.wrap(drafter, lambda call: follower.draft(call, newest_on_v2, length_in))


def draft_as_ordered(
    call: Call[Any],
    find_newest: Callable[[Call[Any]], Newest],
    length_in: tuple[object, str] | None,
) -> object:
    """A proposer has no follower under a runner that is not vLLM's."""
    follower: Follower | None = vars(call.instance).get(_FOLLOWER)
    return follower.draft(call, find_newest, length_in) if follower else call.proceed()


def draft_on_v1(plan: Plan, call: Call[Any]) -> object:
    return draft_as_ordered(call, newest_on_v1, (call.instance, LENGTH))
