"""What ``bench`` concludes from its runs."""

import itertools
import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from eagle_patch.cli.bench.timing import AUTO, AUTO_WITH_LOOKUP, Run, Setting

#: A smaller speed-up is within the noise between two launches.
_PAYS = 1.05
#: This close to the best, fewer tokens win: they waste less under load.
_AS_GOOD = 0.98
#: How many more tokens one reading of the aux ids must have accepted, as a factor and a number.
_CLEARLY, _AT_LEAST = 1.05, 10


@dataclass(frozen=True)
class TokenTime:
    """Percentiles, over the requests, of each request's mean time between tokens."""

    median_ms: float
    p99_ms: float


@dataclass(frozen=True)
class Comparison:
    #: With ``auto``, the most.
    speculative_tokens: int
    drafts: int
    #: For each position, the share of all drafts.
    acceptance: list[float]
    tokens_per_step: float
    tokens_per_second: float
    speed_up: float
    #: None for sampled outputs, which differ in any case.
    same_outputs: int | None
    #: None if no request had a second token.
    time_per_token: TokenTime | None


@dataclass(frozen=True)
class Load:
    """All that was measured at one batch size."""

    batch_size: int
    prompts: int
    plain_tokens_per_second: float
    plain_time_per_token: TokenTime | None
    #: For each fixed length, from 0.
    runs: list[Comparison]
    auto: Comparison | None
    auto_with_lookup: Comparison | None
    #: The fixed length to use. None if none pays.
    best: int | None


def summarise(size: int, runs: Mapping[Setting, Run], plain: Run, is_greedy: bool) -> Load:
    fixed = {x.length: run for x, run in runs.items() if x.length is not None}

    def compared(tokens: int, run: Run) -> Comparison:
        pairs = zip(run.completions, plain.completions, strict=True)
        return Comparison(
            speculative_tokens=tokens,
            drafts=run.drafts,
            acceptance=[count / max(run.drafts, 1) for count in run.accepted[:tokens]],
            tokens_per_step=run.tokens_per_step,
            tokens_per_second=run.tokens_per_second,
            speed_up=run.tokens_per_second / plain.tokens_per_second,
            same_outputs=sum(ours == theirs for ours, theirs in pairs) if is_greedy else None,
            time_per_token=token_time(run),
        )

    auto, with_lookup = (
        compared(max(fixed), runs[x]) if x in runs else None for x in (AUTO, AUTO_WITH_LOOKUP)
    )
    return Load(
        batch_size=size,
        prompts=len(plain.completions),
        plain_tokens_per_second=plain.tokens_per_second,
        plain_time_per_token=token_time(plain),
        runs=[compared(*item) for item in fixed.items()],
        auto=auto,
        auto_with_lookup=with_lookup,
        best=recommend(fixed, plain),
    )


def token_time(run: Run) -> TokenTime | None:
    if not (times := sorted(1000 * seconds for seconds in run.token_seconds)):
        return None
    return TokenTime(statistics.median(times), times[math.ceil(0.99 * len(times)) - 1])


def stops_paying_at(loads: Sequence[Load]) -> int | None:
    """The smallest batch size from which on no fixed length pays."""
    losing = list(itertools.takewhile(lambda load: load.best is None, reversed(loads)))
    return losing[-1].batch_size if losing else None


def pays(loads: Sequence[Load]) -> bool:
    return any(load.best or _lookup_pays(load) for load in loads)


def fixed_length(loads: Sequence[Load]) -> int | None:
    """One that pays, and is clearly faster at every load than the automatic length with lookup."""
    automatic = [x for load in loads if (x := load.auto_with_lookup or load.auto)]
    if not automatic:  # this launch cannot have it
        return max(load.best or 0 for load in loads) or None
    speeds = {}
    for runs in zip(*(load.runs for load in loads), strict=True):
        wins = (x.speed_up >= _PAYS * y.speed_up for x, y in zip(runs, automatic, strict=True))
        if all(wins) and any(x.speed_up >= _PAYS and any(x.acceptance) for x in runs):
            speeds[runs[0].speculative_tokens] = statistics.geometric_mean(x.speed_up for x in runs)
    enough = _AS_GOOD * max(speeds.values(), default=0)
    return min((tokens for tokens, speed in speeds.items() if speed >= enough), default=None)


def _lookup_pays(load: Load) -> bool:
    ours, auto = load.auto_with_lookup, load.auto
    if not (ours and auto and ours.tokens_per_step > _PAYS * auto.tokens_per_step):
        return False
    return ours.speed_up >= _PAYS * max(1, *(run.speed_up for run in load.runs))


def recommend(runs: Mapping[int, Run], plain: Run) -> int | None:
    """A number of speculative tokens, or None if speculation does not pay."""
    speeds = {tokens: run.tokens_per_second for tokens, run in runs.items() if any(run.accepted)}
    enough = max(_PAYS * plain.tokens_per_second, _AS_GOOD * max(speeds.values(), default=0))
    return min((tokens for tokens, speed in speeds.items() if speed >= enough), default=None)


def is_clearly_better(run: Run, other: Run) -> bool:
    gain, other_gain = run.tokens_per_step - 1, other.tokens_per_step - 1
    return gain > _CLEARLY * other_gain and (gain - other_gain) * run.drafts >= _AT_LEAST
