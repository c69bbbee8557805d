"""Each pass of the head is a collective of the data-parallel ranks, and an idle rank makes one."""

from eagle_patch.core import Call, Contains, Defines, Gap, Harm, OnInstance
from eagle_patch.launch import Patch, Plan
from eagle_patch.launch.facts import drafts_several
from eagle_patch.patches.upstream import issue
from eagle_patch.seams.drafting import DRAFTER_LOADED, PROPOSER
from eagle_patch.seams.views import Module, Proposer

_DUMMY_RUN = OnInstance(f"{PROPOSER}.dummy_run")


def _make_every_pass(plan: Plan, proposer: Proposer, target: Module) -> None:
    def dummy_run(call: Call[Proposer]) -> None:
        for _ in range(plan.launch.num_speculative_tokens):
            call.proceed()

    _DUMMY_RUN.wrap(proposer, dummy_run)


PATCH = Patch(
    name="idle-rank",
    gives="data-parallel ranks that go on while one of them has no requests",
    without_it=Harm.CRASH,
    needed_by=lambda launch: launch.data_parallel_size > 1 and drafts_several(launch),
    gap=Gap(
        "<0.12.0",
        Defines(_DUMMY_RUN.where),
        fix=Contains(_DUMMY_RUN.where, "self.num_speculative_tokens"),
    ),
    hooks=(DRAFTER_LOADED.on(_make_every_pass), _DUMMY_RUN),
    upstream=issue(26086),
)
