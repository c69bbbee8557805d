"""vLLM's ways to speculate: what each needs, and what it gets. Code asks the row, not the name."""

import enum
from dataclasses import dataclass, replace
from typing import Any


class Subject(enum.Flag):
    """A group of patches."""

    CHECKS = enum.auto()
    TARGETS = enum.auto()
    HEADS = enum.auto()
    BLOCKS = enum.auto()
    ATTENTION = enum.auto()
    PROPOSER = enum.auto()
    PIPELINE = enum.auto()
    ENGINE = enum.auto()
    REQUESTS = enum.auto()
    #: A draft that can be shortened, and can be taken from lookup.
    DRAFT_CONTROL = enum.auto()
    METRICS = enum.auto()
    #: What a platform needs to test drafts at all, and its own kernels for the target.
    KERNELS = enum.auto()


_FOR_ANY = Subject.CHECKS | Subject.ENGINE | Subject.REQUESTS | Subject.METRICS


@dataclass(frozen=True)
class Method:
    name: str
    gets: Subject = _FOR_ANY
    #: Whether anything but lookup makes its drafts.
    has_drafter: bool = True
    #: In a checkpoint of its own, which we read.
    has_head: bool = False
    takes_aux_states: bool = False
    #: Whether its head guesses all of a draft in one pass.
    drafts_block: bool = False
    #: Whether its drafter is ours, inside vLLM's for EAGLE-3, since this release has none for it.
    is_ours: bool = False
    #: The first release that has it under this name, if the oldest does not.
    first_release: str | None = None
    earlier_name: str | None = None

    @property
    def is_eagle(self) -> bool:
        return self.has_head and not self.drafts_block

    @property
    def has_eagles_drafter(self) -> bool:
        return self.is_eagle or self.is_ours

    def as_ours(self) -> "Method":
        return replace(self, gets=~Subject(0), is_ours=True)

    def without_head(self) -> "Method":
        """For a launch whose head we have not read."""
        return Method(self.name) if self.has_head else self


EAGLE1 = Method("eagle", ~Subject(0), has_head=True)
EAGLE3 = Method("eagle3", ~Subject(0), has_head=True, takes_aux_states=True)
MTP = Method(
    "mtp", _FOR_ANY | Subject.DRAFT_CONTROL, first_release="0.11.0", earlier_name="deepseek_mtp"
)
NGRAM = Method("ngram", _FOR_ANY | Subject.KERNELS)
#: Ours. To vLLM it is n-gram at first, with a model's name that only we know.
LOOKUP = Method("lookup", NGRAM.gets | Subject.DRAFT_CONTROL | Subject.PIPELINE, has_drafter=False)
LOOKUP_CONFIG = {"method": NGRAM.name, "model": "eagle-patch lookup"}
_FOR_BLOCKS = _FOR_ANY | Subject.TARGETS | Subject.BLOCKS | Subject.KERNELS | Subject.DRAFT_CONTROL
DFLASH = replace(EAGLE3, name="dflash", gets=_FOR_BLOCKS, drafts_block=True, first_release="0.20.0")
DSPARK = replace(DFLASH, name="dspark", first_release="0.25.0")
METHODS = EAGLE1, EAGLE3, MTP, NGRAM, DFLASH, DSPARK


def method_named(name: object) -> Method:
    """One that the table lacks gets what any method does. MTP had a name for each model."""
    name = MTP.name if str(name).endswith(f"_{MTP.name}") else str(name)
    return next((row for row in METHODS if row.name == name), None) or Method(name)


def method_of(config: Any) -> Method:
    """``config`` is vLLM's ``SpeculativeConfig``."""
    return LOOKUP if config.model == LOOKUP_CONFIG["model"] else method_named(config.method)
