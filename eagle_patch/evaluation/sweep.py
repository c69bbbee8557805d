"""``bench``'s launches: one for each number of speculative tokens, and one without."""

import functools
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

from eagle_patch.drafts.aux_layers import OVERRIDE, AuxLayers
from eagle_patch.drafts.readings import Doubt
from eagle_patch.evaluation import advice, timing
from eagle_patch.evaluation.host import Host
from eagle_patch.evaluation.pair import PairReport
from eagle_patch.evaluation.timing import Run, Workload

Ids = tuple[int, ...]


class LaunchFailed(Exception):
    pass


@dataclass(frozen=True)
class Reading:
    ids: Ids
    tokens_per_step: float


@dataclass(frozen=True)
class TriedAuxLayers(AuxLayers):
    #: Both, if the config's ids can be read in two ways.
    readings: tuple[Reading, ...] = ()
    #: None unless one of the readings is clearly the better.
    trained_on: Ids | None = None


@dataclass(frozen=True)
class TriedDoubt(Doubt):
    #: By value of the variable.
    tokens_per_step: dict[str, float]
    #: None unless one of the values is clearly the better.
    better: str | None


@dataclass(frozen=True)
class Recommendation:
    speculative_config: dict[str, object] | None
    variables: dict[str, str]


@dataclass(frozen=True)
class BenchReport:
    vllm: str | None
    host: Host
    prompts: int
    max_tokens: int
    batch_size: int
    aux_layers: TriedAuxLayers | None
    plain_tokens_per_second: float
    runs: list[advice.Comparison]
    recommended: Recommendation | None
    doubts: list[TriedDoubt]


def measure(
    host: Host,
    workload: Workload,
    pair: PairReport,
    numbers: list[int],
    progress: Callable[[str], AbstractContextManager[None]],
) -> BenchReport:
    with progress("Tokenising the prompts"):
        rows = host.ask(timing.tokenise, host, workload)

    def config(tokens: int | None) -> dict[str, object] | None:
        own = pair.speculative_config or {}
        return own | {"num_speculative_tokens": tokens} if tokens else None

    @functools.cache
    def launch(tokens: int | None, **variables: str) -> Run:
        what = f"with {tokens} speculative token(s)" if tokens else "without speculation"
        with progress(" ".join([f"Running {what}", *map("=".join, variables.items())])):
            outcome = host.run(timing.measure, host, workload, rows, config(tokens), env=variables)
        if outcome.error:
            raise LaunchFailed(f"vLLM failed {what}: {outcome.error}\n{_kept(outcome.log)}")
        result: Run = outcome.value
        return result

    # Speculation comes first, since it is what may fail.
    first = functools.partial(launch, numbers[0])
    aux = _try_readings(pair.aux_layers, first) if pair.aux_layers else None
    variables = _env(aux.trained_on) if aux and aux.trained_on != aux.ids else {}
    doubts = []
    for doubt in pair.doubts:
        # With the most tokens, since a reading may matter only from the second.
        doubts.append(
            tried := _try_doubt(doubt, functools.partial(launch, numbers[-1], **variables))
        )
        variables[doubt.variable] = tried.better or doubt.taken
    runs = {tokens: launch(tokens, **variables) for tokens in numbers}
    plain = launch(None)
    best = advice.recommend(runs, plain)
    return BenchReport(
        vllm=pair.vllm,
        host=host,
        prompts=len(rows),
        max_tokens=workload.max_tokens,
        batch_size=workload.batch_size,
        aux_layers=aux,
        plain_tokens_per_second=plain.tokens_per_second,
        runs=[advice.compare(tokens, run, plain) for tokens, run in runs.items()],
        recommended=Recommendation(config(best), variables) if best else None,
        doubts=doubts,
    )


def _try_readings(aux: AuxLayers, launch: Callable[..., Run]) -> TriedAuxLayers:
    if not aux.alternative:
        return TriedAuxLayers(**vars(aux))
    ours, other = launch(), launch(**_env(aux.alternative))
    tried = (aux.ids, ours, other), (aux.alternative, other, ours)
    better = (ids for ids, run, rival in tried if advice.is_clearly_better(run, rival))
    readings = tuple(Reading(ids, run.tokens_per_step) for ids, run, _ in tried)
    return TriedAuxLayers(**vars(aux), readings=readings, trained_on=next(better, None))


def _try_doubt(doubt: Doubt, launch: Callable[..., Run]) -> TriedDoubt:
    ours, other = (launch(**{doubt.variable: x}) for x in (doubt.taken, doubt.alternative))
    tried = (doubt.taken, ours, other), (doubt.alternative, other, ours)
    better = (value for value, run, rival in tried if advice.is_clearly_better(run, rival))
    speeds = {value: run.tokens_per_step for value, run, _ in tried}
    return TriedDoubt(**vars(doubt), tokens_per_step=speeds, better=next(better, None))


def _env(ids: Ids | None) -> dict[str, str]:
    return {OVERRIDE: ",".join(map(str, ids))} if ids else {}


def _kept(log: str) -> str:
    with tempfile.NamedTemporaryFile("w", prefix="eagle-patch-", suffix=".log", delete=False) as f:
        f.write(log)
    return f"Its log is in {f.name}"
