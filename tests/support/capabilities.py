"""The launches that the compatibility matrix has a row for."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from eagle_patch_reference import engine


@dataclass(frozen=True)
class Capability:
    name: str
    #: Takes a workshop and returns a pair.
    build: Callable
    options: dict = field(default_factory=dict)
    #: The first release on which a user can ask for this launch at all.
    since: str = "0"
    #: The first release on which a user no longer can.
    until: str = "99"
    #: A release on which the launch fails even without a draft.
    broken_in: str | None = None
    #: Why it cannot be run here.
    not_run: str | None = None

    def launch(self, pair, patched, **options):
        return engine.launch(pair, patched=patched, **self.options | options)


CAPABILITIES = {}


def capability(name, since="0", until="99", broken_in=None, not_run=None, **options):
    def register(build):
        CAPABILITIES[name] = Capability(name, build, options, since, until, broken_in, not_run)
        return build

    return register


def fault(outcome, pair):
    """None if the engine did what Transformers and the plain-PyTorch head do."""
    if outcome.error:
        return outcome.error
    if outcome.value.completions != pair.completions:
        return "wrong tokens"
    if outcome.value.counts != pair.counts:
        return "wrong drafts, silently" if outcome.value.counts[0] else "no drafts, silently"
    return None


def gist(error):
    """Without paths and long lists, which differ from run to run."""
    error = re.sub(r"(?<= )\S*/\S+", "...", error)
    return re.split(r"\.(?: |$)| The available", error)[0][:140].strip()


def assert_right(outcome, pair):
    assert outcome.error is None, outcome.log
    assert outcome.value.completions == pair.completions
    assert outcome.value.counts == pair.counts
    assert all(pair.counts[1]), (
        "the case shows nothing unless drafts are accepted at every position"
    )
