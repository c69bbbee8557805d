"""A head that does not suit its target gives right output, only slower, and so goes unnoticed."""

import shlex

from eagle_patch.core import Harm
from eagle_patch.draft_control import results
from eagle_patch.draft_control.scheduler import control_of
from eagle_patch.launch import Launch, Patch, Plan
from eagle_patch.seams.listener import Listener
from eagle_patch.seams.scheduling import SCHEDULER_STARTED
from eagle_patch.seams.views import RunnerOutput, Scheduled, Scheduler
from eagle_patch.text import logger, printable

#: A head that works has its first token accepted in a third of its drafts, or more.
_LEAST_DRAFTS, _LEAST_SHARE = 64, 0.04
#: After this many accepted drafts it has shown that it works, and is no longer watched.
_PROVEN = 32


class _Watch(Listener):
    def __init__(self, plan: Plan, scheduler: Scheduler) -> None:
        self._launch, self._scheduler = plan.launch, scheduler
        self._drafts = self._accepted = 0
        self._is_over = False

    def before_update(self, scheduled: Scheduled, output: RunnerOutput) -> None:
        if self._is_over:
            return
        control = control_of(self._scheduler)
        found = (
            control.results_of_the_head(scheduled, output)
            if control
            else results.of_the_head(scheduled, output, self._launch.num_speculative_tokens)
        )
        self._drafts += sum(found.values())
        self._accepted += sum(count for (_, accepted), count in found.items() if accepted)
        is_useless = self._drafts >= _LEAST_DRAFTS and self._accepted < _LEAST_SHARE * self._drafts
        if is_useless:
            logger.warning("%s", _explanation(self._launch, self._drafts, self._accepted))
        self._is_over = is_useless or self._accepted >= _PROVEN


def _explanation(launch: Launch, drafts: int, accepted: int) -> str:
    layers = f"it was trained on other aux layers than {list(launch.aux_ids)}"
    causes = (
        *((layers,) if launch.aux_ids else ()),
        "it is a head for other weights, such as another fine-tune of the model",
        "the target's weights were rotated or quantised after the head was trained",
        "the prompts are longer than those that it was trained on",
    )
    listed = "; ".join(f"({number}) {cause}" for number, cause in enumerate(causes, 1))
    pair = shlex.join([launch.target.location, launch.head.location])
    return printable(
        f"The head is almost never accepted ({accepted} of {drafts} drafts), so it only "
        f"slows the engine down. The output is not affected. The likely causes, in order: "
        f"{listed}. To tell them apart, run `eagle-patch bench {pair}`. It uses short prompts, "
        "and tries each way in which the head's config can be read. If it finds no drafts "
        "accepted either, run it with the exact weights that the head was trained for."
    )


PATCH = Patch(
    name="never-accepted",
    gives="one warning, with the likely causes, if the head's drafts are almost never accepted",
    without_it=Harm.SLOWER,
    needed_by=lambda launch: launch.method.has_head,
    hooks=(SCHEDULER_STARTED.on(_Watch),),
)
