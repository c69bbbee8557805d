"""What ``bench`` concludes from its runs."""

from collections.abc import Mapping
from dataclasses import dataclass

from eagle_patch.evaluation.timing import Run

#: A smaller speed-up is within the noise between two launches.
_PAYS = 1.05
#: This close to the best, fewer tokens win: they waste less under load.
_AS_GOOD = 0.98
#: How many more tokens one reading of the aux ids must have accepted, as a factor and a number.
_CLEARLY, _AT_LEAST = 1.05, 10


@dataclass(frozen=True)
class Comparison:
    speculative_tokens: int
    drafts: int
    #: For each position, the share of all drafts.
    acceptance: list[float]
    tokens_per_step: float
    tokens_per_second: float
    speed_up: float
    same_outputs: int


def compare(tokens: int, run: Run, plain: Run) -> Comparison:
    pairs = zip(run.completions, plain.completions, strict=True)
    return Comparison(
        speculative_tokens=tokens,
        drafts=run.drafts,
        acceptance=[count / max(run.drafts, 1) for count in run.accepted],
        tokens_per_step=run.tokens_per_step,
        tokens_per_second=run.tokens_per_second,
        speed_up=run.tokens_per_second / plain.tokens_per_second,
        same_outputs=sum(ours == theirs for ours, theirs in pairs),
    )


def recommend(runs: Mapping[int, Run], plain: Run) -> int | None:
    """A number of speculative tokens, or None if speculation does not pay."""
    speeds = {tokens: run.tokens_per_second for tokens, run in runs.items() if any(run.accepted)}
    enough = max(_PAYS * plain.tokens_per_second, _AS_GOOD * max(speeds.values(), default=0))
    return min((tokens for tokens, speed in speeds.items() if speed >= enough), default=None)


def is_clearly_better(run: Run, other: Run) -> bool:
    gain, other_gain = run.tokens_per_step - 1, other.tokens_per_step - 1
    return gain > _CLEARLY * other_gain and (gain - other_gain) * run.drafts >= _AT_LEAST
