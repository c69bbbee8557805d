"""The drafter carries out the scheduler's order: fewer passes, and offers in place of its drafts.

Nothing is read back from the device.
"""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any, NamedTuple

from eagle_patch.backends.lookup import drafter_of
from eagle_patch.core import Call, OnInstance, swapped
from eagle_patch.draft_control.orders import Offer, Order, order_of
from eagle_patch.launch import Plan
from eagle_patch.seams.drafting import SPECULATOR
from eagle_patch.seams.loading import COMPUTE_LOGITS
from eagle_patch.seams.runners import V1_EXECUTE, V2_EXECUTE, kind_of
from eagle_patch.seams.views import Tensor

_FOLLOWER, _LENGTH = "_eagle_patch_follower", "num_speculative_tokens"
PROPOSE_ON_V2 = OnInstance(f"{SPECULATOR}.propose")


class Newest(NamedTuple):
    """For each row of the batch, on the device: its newest token, and that token's index."""

    tokens: Tensor
    indices: Tensor


class Follower:
    """Holds a step's order from the runner's ``execute_model`` until its drafter's turn."""

    def __init__(self, plan: Plan, runner: Any, drafter: Any) -> None:
        self._launch, self._runner, self._drafter = plan.launch, runner, drafter
        self._is_v2 = kind_of(runner) == "v2"
        # A runner that counts its drafts leaves out -1. Any other may feed it to the model.
        self._filling = -1 if hasattr(runner, "_get_num_drafted_and_verified") else 0
        self._order: Order | None = None
        # Data-parallel ranks have a scheduler each, and would wait for each other's passes.
        has_peers = runner.vllm_config.parallel_config.data_parallel_size > 1
        self._drafts_all = has_peers or getattr(drafter, "parallel_drafting", False)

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
        asked = call.kwargs.get(_LENGTH, longest)
        length = min(order.length, asked)
        if length == asked and not order.offers:
            return call.proceed()
        newest = find_newest(call) if order.offers else None  # before the drafter advances them
        is_shorter = length < asked and not self._drafts_all
        drafts = self._draft_fewer(call, length, length_in) if is_shorter else call.proceed()
        # The runner goes by the width that it asked for, whatever is tested.
        drafts = pad(drafts[:, :length], (0, longest - length), value=self._filling)
        if newest:
            _take_offers(drafts, self._rows(call, order.offers), newest)
        return drafts if self._is_v2 else drafts[:, :asked]

    def _draft_fewer(
        self, call: Call[Any], length: int, length_in: tuple[object, str] | None
    ) -> Any:
        """The first pass always runs, since it fills the head's cache. Its logits need not."""
        with ExitStack() as changes:
            if _LENGTH in call.kwargs:
                call[_LENGTH] = length
            elif length_in:
                changes.enter_context(swapped(*length_in, max(length, 1)))
                if not (length or self._launch.drafting.probabilistic_by):
                    changes.enter_context(COMPUTE_LOGITS.wrapped(self._drafter.model, _no_logits))
            return call.proceed()

    def _rows(self, call: Call[Any], offers: Mapping[str, Offer]) -> dict[int, Offer]:
        batch = call.args[0] if self._is_v2 else self._runner.input_batch
        return {row: offers[name] for row, name in enumerate(batch.req_ids) if name in offers}


def _no_logits(call: Call[Any]) -> Tensor:
    return call.args[0].new_zeros(len(call.args[0]), 1)


def _take_offers(drafts: Tensor, offers: Mapping[int, Offer], newest: Newest) -> None:
    """Where ``Offer.has`` holds for the newest token, the tokens after it become the draft."""
    import numpy as np
    import torch
    from vllm.platforms import current_platform

    starts, texts, _ = zip(*offers.values(), strict=True)
    tokens = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.int32)
    columns = list(offers), starts, tokens.reshape(len(offers), -1)
    table = torch.from_numpy(np.column_stack(columns))
    if current_platform.is_pin_memory_available():
        table = table.pin_memory()
    table = table.to(drafts.device, non_blocking=True)
    rows = table[:, 0]
    runs = table[:, 2:].unfold(1, 1 + drafts.shape[1], 1)
    offsets = newest.indices[rows] - table[:, 1]
    nearest = offsets.clamp(0, runs.shape[1] - 1)
    run = runs[torch.arange(len(rows), device=rows.device), nearest]
    follows = (offsets == nearest) & (run[:, 0] == newest.tokens[rows])
    # These rows may be tested to the offer's length even if it is not taken, and -1 is no token.
    own = drafts[rows].clamp(min=0)
    drafts[rows] = torch.where(follows[:, None], run[:, 1:].to(drafts.dtype), own)


def follow_on_v1(plan: Plan, runner: Any) -> None:
    if drafter := drafter_of(runner):
        follower = vars(drafter)[_FOLLOWER] = Follower(plan, runner, drafter)
        V1_EXECUTE.wrap(runner, follower.execute_model)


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
    return draft_as_ordered(call, newest_on_v1, (call.instance, _LENGTH))


def newest_on_v1(call: Call[Any]) -> Newest:
    tokens, batch = call["next_token_ids"], call["common_attn_metadata"]
    lengths = batch.seq_lens[: len(tokens)].clone()
    # A padded batch still counts its rejected tokens. The argument has changed its name.
    for name in ("last_token_indices", "token_indices_to_sample"):
        if (last_kept := call.kwargs.get(name)) is not None:
            lengths -= batch.query_start_loc[1 : len(tokens) + 1] - 1 - last_kept[: len(tokens)]
    return Newest(tokens, lengths)
