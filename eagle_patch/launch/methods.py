"""vLLM's ways to speculate: what each needs, and what it gets. Code asks the row, not the name."""

import enum
from dataclasses import dataclass, replace


class Subject(enum.Flag):
    """A group of patches."""

    CHECKS = enum.auto()
    TARGETS = enum.auto()
    HEADS = enum.auto()
    ATTENTION = enum.auto()
    PROPOSER = enum.auto()
    PIPELINE = enum.auto()
    REQUESTS = enum.auto()
    #: A draft that can be shortened, and can be taken from lookup.
    DRAFT_CONTROL = enum.auto()
    METRICS = enum.auto()
    #: A platform's own kernels for the target.
    KERNELS = enum.auto()


_NOTHING = Subject(0)


@dataclass(frozen=True)
class Method:
    name: str
    #: A launch that gets nothing has no plan. Draft backends and the next-token op need none.
    gets: Subject = _NOTHING
    has_head: bool = False
    takes_aux_states: bool = False
    #: Whether its head guesses all of a draft in one pass.
    drafts_block: bool = False
    #: The first release that has it under this name, if the oldest does not.
    first_release: str | None = None
    earlier_name: str | None = None

    @property
    def is_eagle(self) -> bool:
        return self.has_head and not self.drafts_block


EAGLE1 = Method("eagle", ~_NOTHING, has_head=True)
EAGLE3 = Method("eagle3", ~_NOTHING, has_head=True, takes_aux_states=True)
MTP = Method("mtp", first_release="0.11.0", earlier_name="deepseek_mtp")
NGRAM = Method("ngram")
_FOR_BLOCKS = Subject.CHECKS | Subject.TARGETS | Subject.KERNELS
DFLASH = replace(EAGLE3, name="dflash", gets=_FOR_BLOCKS, drafts_block=True, first_release="0.20.0")
DSPARK = replace(DFLASH, name="dspark", first_release="0.25.0")
METHODS = EAGLE1, EAGLE3, MTP, NGRAM, DFLASH, DSPARK


def method_named(name: object) -> Method:
    """One that the table lacks gets nothing."""
    rows = (row for row in METHODS if name and name in (row.name, row.earlier_name))
    return next(rows, None) or Method(str(name))
