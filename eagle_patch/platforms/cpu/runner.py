"""The CPU runner inherits all of the GPU runner's speculation, but refuses it and loads no head."""

import importlib
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

from eagle_patch.core import (
    Call,
    Contains,
    Defines,
    Gap,
    Harm,
    Hook,
    OnInstance,
    Says,
    resolve,
    swapped,
)
from eagle_patch.launch import Launch, Patch, Plan
from eagle_patch.launch.facts import drafts_several
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.drafting import DRAFTING
from eagle_patch.seams.planned import Scope, after_building, around, in_argument
from eagle_patch.seams.runners import V1_RUNNER
from eagle_patch.seams.views import Proposer, Runner

CPU_RUNNER = "vllm.v1.worker.cpu_model_runner:CPUModelRunner"
#: The first release whose CPU build speculates, and where it does so.
SPECULATES_FROM = "0.20.0"
ITS_SPECULATION = fixed_file("0.20.2", "v1/worker/cpu_model_runner.py")
REFUSES = Says(f"{CPU_RUNNER}.__init__", "spec decode is not supported")
_HAND_OVER = OnInstance(f"{V1_RUNNER}._copy_draft_token_ids_to_cpu")
RUNNER_BUILT = after_building(CPU_RUNNER)


def _hide_the_head(plan: Plan, call: Call[Runner]) -> None:
    """The base class has set up all that drafting needs. The CPU runner's check comes next."""
    call.proceed()
    if isinstance(call.instance, resolve(CPU_RUNNER)):
        call.instance.speculative_config = None


def _show_the_head(plan: Plan, runner: Runner) -> None:
    runner.speculative_config = runner.vllm_config.speculative_config


def _refuse_parallel_drafting(launch: Launch) -> Iterator[str]:
    if launch.drafting.is_parallel:
        yield (
            f"parallel_drafting needs a kernel that vLLM's CPU build has from {SPECULATES_FROM}. "
            "Upgrade, or use a head that drafts one token at a time."
        )


SPECULATION = Patch(
    name="cpu-speculation",
    gives="a CPU runner that accepts speculation",
    without_it=Harm.CRASH,
    gap=Gap(f"<{SPECULATES_FROM}", REFUSES),
    hooks=(
        around(f"{V1_RUNNER}.__init__", _hide_the_head, find_plan=in_argument),
        RUNNER_BUILT.on(_show_the_head),
    ),
    refusals=_refuse_parallel_drafting,
    upstream=ITS_SPECULATION,
)


def _load_as_the_gpu_runner(plan: Plan, runner: Runner) -> None:
    import psutil
    from vllm.platforms import current_platform

    vars(runner)["load_model"] = super(resolve(CPU_RUNNER), runner).load_model
    # For its log, and the one thing that it asks of a platform and the CPU's lacks.
    current_platform.get_current_memory_usage = lambda device: psutil.Process().memory_info().rss


_SETS_AUX_LAYERS = Contains(
    f"{CPU_RUNNER}.load_model", "self._setup_eagle3_aux_hidden_state_outputs"
)

LOADING = Patch(
    name="cpu-loading",
    gives="a CPU runner that loads the head, and tells the target which states to keep for it",
    without_it=Harm.CRASH,
    gap=Gap("<0.22.0", Defines(f"{CPU_RUNNER}.load_model"), fix=_SETS_AUX_LAYERS),
    hooks=(Hook(f"{V1_RUNNER}.load_model"), RUNNER_BUILT.on(_load_as_the_gpu_runner)),
    upstream=fixed_file("0.23.0", "v1/worker/cpu_model_runner.py"),
)


def _hand_over_lists(plan: Plan, runner: Any) -> None:
    """It copies a tensor of drafts to the host on a CUDA stream, and leaves a list as it is."""

    def hand_over(call: Call[Runner]) -> object:
        drafts = runner._draft_token_ids
        runner._draft_token_ids = drafts if isinstance(drafts, list) else drafts.tolist()
        return call.proceed()

    _HAND_OVER.wrap(runner, hand_over)


HAND_OVER = Patch(
    name="cpu-draft-hand-over",
    gives="drafts that reach the scheduler without a CUDA stream",
    without_it=Harm.CRASH,
    gap=Gap(f">=0.14.0,<{SPECULATES_FROM}", REFUSES & Defines(_HAND_OVER.where)),
    hooks=(_HAND_OVER, RUNNER_BUILT.on(_hand_over_lists)),
    upstream=ITS_SPECULATION,
)


def _copy_the_lengths(plan: Plan, call: Call[Proposer]) -> Scope:
    """A buffer's host and device halves are one tensor here, and the proposer advances each."""
    batch = call["common_attn_metadata"]
    batch.seq_lens = batch.seq_lens.clone()
    return nullcontext()


LENGTHS = Patch(
    name="cpu-draft-lengths",
    gives="second and later draft tokens that attend to the right number of tokens",
    without_it=Harm.FEWER_DRAFTS,
    needed_by=drafts_several,
    gap=Gap("<0.19.0", REFUSES & ~Contains(V1_RUNNER, "self.optimistic_seq_lens_cpu")),
    hooks=(DRAFTING.planned.on(_copy_the_lengths),),
)


def _import_the_compiler(plan: Plan, runner: Runner) -> None:
    """The proposer imports it to tag the head. Its passes name CUDA ops, but never run here."""
    from unittest import mock

    import torch

    with swapped(torch.ops, "_C", mock.Mock()):
        importlib.import_module("vllm.compilation.backends")


COMPILER = Patch(
    name="cpu-compiler-import",
    gives="a head that loads although CUDA's ops are missing",
    without_it=Harm.CRASH,
    gap=Gap(
        "<0.10.1",
        Defines("vllm.compilation.fusion:QUANT_OPS")
        & ~Contains("vllm.compilation.pass_manager", "current_platform.is_cuda_alike()"),
    ),
    hooks=(RUNNER_BUILT.on(_import_the_compiler),),
    upstream=fixed_file("0.10.1.1", "compilation/pass_manager.py"),
)
