"""Their V2 speculator has its own ``build_attn_metadata``, and edits what that has built."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from eagle_patch.backends import selection
from eagle_patch.backends.dispatch import current_round, outside_round
from eagle_patch.core import Call, OnInstance, Overlay, Wrap, resolve, swapped
from eagle_patch.core.wrapping import proxy
from eagle_patch.launch import Plan
from eagle_patch.patches.proposer.backend_dispatch import (
    call_swapped_function,
    capture_v2,
    dispatcher_of,
)
from eagle_patch.platforms.adapter import Adapter
from eagle_patch.platforms.ascend import records
from eagle_patch.seams.planned import around, around_any_launch

MODULE = "vllm_ascend.worker.v2.spec_decode.target_dependent_ar.speculator"
THEIRS = f"{MODULE}:AscendTargetDependentARSpeculator"
HOST_LENGTHS = OnInstance(f"{THEIRS}._get_seq_lens_cpu")
_LATER_STEPS = f"{THEIRS}._run_multi_step_decode"
_BUILDS_FOR_DRAFTS = "vllm.v1.worker.gpu.spec_decode.speculator:"


def leave_out_rejected(plan: Plan, call: Call[Any]) -> object:
    """Their kernels take lengths from the host, so this waits for the device once a round."""
    speculator, batch, count = call.instance, call["input_batch"], call["num_reqs"]
    rejected = call["num_rejected"][:count].cpu()

    def corrected(getter: Call[object]) -> object:
        lengths = getter.proceed().clone()
        lengths[:count] -= rejected
        return lengths

    for_graphs = Overlay(batch, seq_lens_np=batch.seq_lens_np[:count] - rejected.numpy())
    with (
        HOST_LENGTHS.wrapped(speculator, corrected),
        swapped(speculator, "input_batch", for_graphs),
    ):
        return call.proceed()


@contextmanager
def keep_our_swap_on_top(call: Call[None]) -> Iterator[None]:
    """Theirs assigns over the function that ours is attached to, and puts it back afterwards."""
    with call.proceed():
        module = resolve(_BUILDS_FOR_DRAFTS)
        module.build_attn_metadata, _ = proxy(module.build_attn_metadata, call_swapped_function)
        yield


def give_the_last_word(plan: Plan | None, call: Call[Any]) -> object:
    """They overwrite the state and the host lengths after each build, so a backend comes after."""
    if function := selection.swapped_function.get():
        built: list[object] = []
        # It has nothing to overwrite in None.
        with selection.swap_build_attn_metadata(lambda *a, **k: built.append(function(*a, **k))):
            call.proceed()
        return built[0] if built else None
    if not (current := current_round()):
        return call.proceed()
    with outside_round():
        theirs = call.proceed()
    return theirs and dispatcher_of(plan, call.instance).build_anew(current, theirs, keep=True)


def adapter() -> Adapter:
    later_steps = around(
        _LATER_STEPS,
        leave_out_rejected,
        parameters=("input_batch", "num_rejected", "num_reqs"),
    )
    holders = MODULE, "vllm_ascend.worker.v2.attn_utils"
    return Adapter(
        shape="only a V2 runner",
        patches=(
            records.ROTARY_TABLE,
            records.rejected_tokens(HOST_LENGTHS, later_steps),
            records.backends(
                *(Wrap(f"{x}:build_attn_metadata_wrapper", keep_our_swap_on_top) for x in holders),
                around_any_launch(f"{THEIRS}._build_attn_metadata", give_the_last_word),
                around_any_launch(f"{THEIRS}.capture", capture_v2),
            ),
        ),
        inherited=(_LATER_STEPS,),
        backend_limits=(
            "on vllm-ascend with full graphs, the replayed decode steps take their lengths from "
            "the batch, and not from the backend's metadata.",
        ),
    )
