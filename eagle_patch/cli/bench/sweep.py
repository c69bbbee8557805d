"""``bench``'s launches: one with the draft, whose length it changes as it runs, and one without."""

import functools
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

from eagle_patch.checkpoints.aux_layers import OVERRIDE, AuxLayers
from eagle_patch.checkpoints.readings import Doubt
from eagle_patch.cli.bench import advice, timing
from eagle_patch.cli.bench.timing import AUTO, AUTO_WITH_LOOKUP, Run, Runs, Setting
from eagle_patch.cli.bench.workload import Workload, tokenise
from eagle_patch.cli.check.pair import PairReport
from eagle_patch.cli.check.recommendation import Recommendation
from eagle_patch.cli.host import Host
from eagle_patch.launch import Subject, method_named
from eagle_patch.launch.drafting import LENGTH, LOOKUP

Ids = tuple[int, ...]
Progress = Callable[[str], AbstractContextManager[None]]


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
class BenchReport:
    vllm: str | None
    host: Host
    max_tokens: int
    temperature: float
    #: These four are of the smallest batch size.
    prompts: int
    batch_size: int
    plain_tokens_per_second: float
    runs: list[advice.Comparison]
    loads: list[advice.Load]
    #: A batch size.
    stops_paying_at: int | None
    aux_layers: TriedAuxLayers | None
    recommended: Recommendation | None
    doubts: list[TriedDoubt]


class _Launches:
    def __init__(
        self, host: Host, workload: Workload, pair: PairReport, progress: Progress
    ) -> None:
        self._host, self._workload, self._pair, self._progress = host, workload, pair, progress
        with progress("Tokenising the prompts"):
            self._rows = host.ask(tokenise, host, workload)

    def config(self, tokens: int) -> dict[str, object]:
        return (self._pair.speculative_config or {}) | {"num_speculative_tokens": tokens}

    def plain(self) -> dict[int, Run]:
        return {size: runs[None] for size, runs in self._run(None, self._workload, {}).items()}

    def trial(self, tokens: int, **variables: str) -> Run:
        """Measure at the smallest batch size only."""
        size, count = next(iter(self._workload.loads.items()))
        return self._run(tokens, replace(self._workload, loads={size: count}), variables)[size][
            None
        ]

    def sweep(self, numbers: list[int], variables: dict[str, str]) -> dict[int, dict[Setting, Run]]:
        if self._host.is_patched and Subject.DRAFT_CONTROL in method_named(self._pair.method).gets:
            settings = *map(Setting, (0, *numbers)), AUTO, AUTO_WITH_LOOKUP
            found = self._run(numbers[-1], self._workload, variables, settings)
            return {
                size: {x: runs[x] for x in settings if x in runs} for size, runs in found.items()
            }
        # Nothing can change the length of these while they run.
        each = {Setting(n): self._run(n, self._workload, variables) for n in numbers}
        return {size: {x: each[x][size][None] for x in each} for size in self._workload.loads}

    def _run(
        self,
        tokens: int | None,
        workload: Workload,
        variables: dict[str, str],
        settings: Sequence[Setting] = (),
    ) -> Runs:
        what = f"with {tokens} speculative token(s)" if tokens else "without speculation"
        work = self._host, workload, self._rows, tokens and self.config(tokens), settings or (None,)
        env = variables | {LENGTH: str(tokens) if settings else "", LOOKUP: "0"}
        with self._progress(" ".join([f"Running {what}", *map("=".join, variables.items())])):
            runs: Runs = self._host.launch(what, timing.measure, *work, env=env)
        return runs


def measure(
    host: Host, workload: Workload, pair: PairReport, numbers: list[int], progress: Progress
) -> BenchReport:
    # Speculation comes first, since it is what may fail.
    launches = _Launches(host, workload, pair, progress)
    first = functools.partial(launches.trial, numbers[0])
    aux = _try_readings(pair.aux_layers, first) if pair.aux_layers else None
    variables = _env(aux.trained_on) if aux and aux.trained_on != aux.ids else {}
    doubts = []
    for doubt in pair.doubts:
        # With the most tokens, since a reading may matter only from the second.
        tried = _try_doubt(doubt, functools.partial(launches.trial, numbers[-1], **variables))
        doubts.append(tried)
        variables[doubt.variable] = tried.better or doubt.taken
    runs, plain = launches.sweep(numbers, variables), launches.plain()
    loads = [advice.summarise(x, runs[x], plain[x], not workload.temperature) for x in runs]
    recommended = None
    if advice.pays(loads) and (short := pair.recommended):
        tokens = advice.fixed_length(loads)
        config = launches.config(tokens) if tokens else short.speculative_config
        recommended = Recommendation(config, short.variables | variables)
    return BenchReport(
        vllm=pair.vllm,
        host=host,
        prompts=loads[0].prompts,
        max_tokens=workload.max_tokens,
        temperature=workload.temperature,
        batch_size=loads[0].batch_size,
        aux_layers=aux,
        plain_tokens_per_second=loads[0].plain_tokens_per_second,
        runs=[run for run in loads[0].runs if run.speculative_tokens],
        loads=loads,
        stops_paying_at=advice.stops_paying_at(loads),
        recommended=recommended,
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
