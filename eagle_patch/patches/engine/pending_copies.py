"""A GPU copies a step's inputs from the host only when it gets that far.

By then the host may have changed some of them for the head, and the target would get those.
"""

from typing import Any

from eagle_patch.core import Call, Contains, Gap, Harm, OnInstance, Variant, swapped
from eagle_patch.launch import Patch, Plan
from eagle_patch.launch.facts import drafts_several
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.drafting import PROPOSER
from eagle_patch.seams.runners import V1_GATHER_PICTURES, V1_RUNNER
from eagle_patch.seams.views import Runner
from eagle_patch.seams.worker import V1_RUNNER_BUILT

_PROPOSE = OnInstance(f"{V1_RUNNER}.propose_draft_token_ids")
#: A batch has some of these, by release.
_ADVANCED = ("seq_lens_cpu", "_seq_lens_cpu", "_num_computed_tokens_cpu")


def _propose_with_copies(call: Call[Runner]) -> object:
    for argument in (*call.args, *call.kwargs.values()):  # a vendor's runner has other parameters
        for name in _ADVANCED if hasattr(argument, "query_start_loc_cpu") else ():
            if (lengths := vars(argument).get(name)) is not None:
                setattr(argument, name, lengths.clone())
    return call.proceed()


def _advancing(releases: str, method: str, name: str) -> Variant:
    return Variant(
        Gap(releases, Contains(f"{PROPOSER}.{method}", f"common_attn_metadata.{name} += 1")),
        V1_RUNNER_BUILT.on(lambda plan, runner: _PROPOSE.wrap(runner, _propose_with_copies)),
        _PROPOSE,
    )


LENGTHS = Patch(
    name="pending-lengths",
    gives="the target's own lengths on a GPU that lags behind its host",
    without_it=Harm.WRONG_ANSWERS,
    needed_by=drafts_several,
    hooks=(
        _advancing(">=0.11.0,<0.11.1", "propose", "seq_lens_cpu"),
        _advancing(">=0.13.0,<0.21.0", "propose", "_seq_lens_cpu"),
        _advancing(">=0.21.0,<0.30.0", "_update_positions_dependent_metadata", "_seq_lens_cpu"),
    ),
    upstream=fixed_file("0.30.0", "v1/spec_decode/llm_base_proposer.py"),
)


def _give_the_head_a_mask(plan: Plan, runner: Any) -> None:
    if (targets := getattr(runner, "is_mm_embed", None)) is None:  # on a stage without pictures
        return
    heads = runner._make_buffer(len(targets.cpu), dtype=targets.cpu.dtype)

    def gather(call: Call[Runner]) -> object:
        with swapped(runner, "is_mm_embed", heads if call["shift_computed_tokens"] else targets):
            return call.proceed()

    V1_GATHER_PICTURES.wrap(runner, gather)


PICTURES = Patch(
    name="pending-picture-mask",
    gives="the target's own mask of picture tokens on a GPU that lags behind its host",
    without_it=Harm.WRONG_ANSWERS,
    needed_by=lambda launch: launch.is_multimodal,
    gap=Gap(">=0.11.1,<0.14.0", Contains(V1_GATHER_PICTURES.where, "self.is_mm_embed.cpu")),
    hooks=(V1_RUNNER_BUILT.on(_give_the_head_a_mask), V1_GATHER_PICTURES),
    upstream=fixed_file("0.14.1", "v1/worker/gpu_model_runner.py"),
)
PATCHES = LENGTHS, PICTURES
