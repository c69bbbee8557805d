"""What the patches in a scheduler have to tell the metrics, since those were last sent."""

from dataclasses import dataclass, field

from eagle_patch.seams.views import Scheduler

_ATTRIBUTE = "_eagle_patch_report"


@dataclass
class Report:
    #: None unless it can change.
    draft_length: int | None = None
    speed_up: float | None = None
    #: Tokens of drafts from lookup that were tested, and those that were accepted.
    looked_up: int = 0
    looked_up_accepted: int = 0
    #: Requests, by reason.
    undrafted: dict[str, int] = field(default_factory=dict)

    def count_undrafted(self, reason: str, requests: int = 1) -> None:
        self.undrafted[reason] = self.undrafted.get(reason, 0) + requests


def report_of(scheduler: Scheduler) -> Report:
    own = vars(scheduler)
    report: Report = own.get(_ATTRIBUTE) or own.setdefault(_ATTRIBUTE, Report())
    return report


def take_report(scheduler: Scheduler) -> Report | None:
    report: Report | None = vars(scheduler).pop(_ATTRIBUTE, None)
    return report
