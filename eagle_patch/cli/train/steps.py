"""A training from end to end. Whatever the work folder has already is not done again."""

import argparse
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from eagle_patch import EaglePatchError
from eagle_patch.checkpoints import aux_layers, readings
from eagle_patch.cli.bench import prompts
from eagle_patch.cli.check.recommendation import Recommendation, short_form
from eagle_patch.cli.host import Host
from eagle_patch.cli.train import disk, prompt_sets
from eagle_patch.cli.train.launches import Engine, Measured
from eagle_patch.cli.train.pair import Pair, require_fit
from eagle_patch.cli.train.report import TrainReport
from eagle_patch.launch.drafting import LENGTH, LOOKUP
from eagle_patch.runtime.process import REGISTRY
from eagle_patch.training import progress, storage
from eagle_patch.training.job import Job, Trained, save_blank, train
from eagle_patch.training.ranks import Ranks

#: They say how to read the head that is adapted. The new one's config leaves no doubt.
_OF_THE_OLD_HEAD = dict.fromkeys((aux_layers.OVERRIDE, *readings.VARIABLES), "")


def assist(ranks: Ranks) -> None:
    train(ranks.from_first(), ranks)
    ranks.leave()


def lead(args: argparse.Namespace, ranks: Ranks) -> TrainReport:
    asked, output = prompts.read(args.prompts), args.output.resolve()
    prompt_sets.require_enough(len({*map(str, asked)}))
    pair = Pair.read(args.target, args.start)
    storage.require_new(output)
    work = storage.Work((args.work_dir or Path(f"{output}.work")).resolve())
    if work.folder.is_relative_to(output) or output.is_relative_to(work.folder):
        raise EaglePatchError("Neither --work-dir nor --output may be inside the other.")
    for warning in pair.warnings:
        _say(f"Warning: {warning}")

    _say("Looking at this machine, and tokenising the prompts")
    host, target = Host.find(args.engine_options), pair.target.location
    sets = host.ask(prompt_sets.divide, host, target, asked, args.raw, bool(pair.start))
    engine = Engine(host, target, sets, args.max_tokens, args.speculative_tokens)
    job = Job(
        target=pair.target,
        head=pair.head(sets.max_model_len),
        start=pair.start,
        work=work,
        training=[work.shard(row) for row in (*sets.own, *sets.rehearsed)],
        held_out=[work.shard(row) for row in sets.held_out],
        epochs=args.epochs,
        draft_tokens=args.speculative_tokens,
    )
    recorded_with = {
        "the target": target,
        "the aux layer ids": list(pair.aux.ids),
        "the embedding of": job.embedding_from or target,
        "--dtype": sets.dtype,
        "--max-tokens": args.max_tokens,
    }
    with work.claimed(recorded_with):
        needed = disk.require_room(job, sets, args.max_tokens, output)
        _say(f"This needs up to {needed} of disk. The states go to {work.folder}")
        before = _record(engine, job)
        trained = train(ranks.from_first(job), ranks)
        ranks.leave()
        _say("Measuring the new head")
        env = _fixed_length(job) | _OF_THE_OLD_HEAD
        after = host.launch("with the new head", engine.measure, str(work.head), env=env)
        report = _report(engine, job, pair, trained, before, after, output)
        with storage.whole(work.head / "README.md") as file:
            file.write(report.card().encode())
        storage.publish(work.head, output)
        if not args.keep_states:
            shutil.rmtree(work.folder, ignore_errors=True)  # a mount point is only emptied
    return report


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _fixed_length(job: Job) -> dict[str, str]:
    return {"EAGLE_PATCH": "1", LENGTH: str(job.draft_tokens), LOOKUP: "0"}


def _record(engine: Engine, job: Job) -> Measured:
    """Returns how well the target does before training."""
    shards, no_head = [*job.training, *job.held_out], Measured(1, 1)
    if not job.start:
        if all(map(Path.exists, shards)):
            return no_head
        save_blank(job)
    head = job.start.location if job.start else str(job.work.head)
    require_fit(job.target, head, engine.host.parallel_sizes)
    work = engine.record, head, job.work, None if job.start else no_head
    with _showing_progress(shards):
        before: Measured = engine.host.launch("as it answered", *work, env=_fixed_length(job))
    return before


@contextmanager
def _showing_progress(shards: list[Path]) -> Iterator[None]:
    """The engine's output goes to a log, so its files are counted."""
    has_ended = threading.Event()

    def count(missing: list[Path]) -> None:
        with progress.bar("Answering", len(shards), len(shards) - len(missing), "prompt") as bar:
            while missing and not has_ended.is_set():
                has_ended.wait(1 + len(missing) / 10_000)
                missing = [path for path in missing if not path.exists()]
                bar.update(len(shards) - len(missing) - bar.n)

    thread = threading.Thread(target=count, args=([x for x in shards if not x.exists()],))
    thread.start()
    try:
        yield
    finally:
        has_ended.set()
        thread.join()


def _report(
    engine: Engine,
    job: Job,
    pair: Pair,
    trained: Trained,
    before: Measured,
    after: Measured,
    output: Path,
) -> TrainReport:
    sets, is_better, short = (
        engine.prompts,
        after.held_out > before.held_out,
        short_form(str(output)),
    )
    variables = {k: v for k, v in short.variables.items() if k not in _OF_THE_OLD_HEAD}
    return TrainReport(
        target=engine.target,
        head=str(output),
        adapted_from=job.start.location if job.start else None,
        vllm=REGISTRY.install.version,
        host=str(engine.host),
        prompts=len(sets.own),
        rehearsed_prompts=len(sets.rehearsed),
        held_out_prompts=len(sets.held_out),
        general_prompts=len(sets.general),
        answer_tokens=trained.answer_tokens,
        max_tokens=engine.max_tokens,
        epochs=job.epochs,
        aux_layers=pair.aux.ids,
        vocabulary=trained.vocabulary,
        speculative_tokens=job.draft_tokens,
        before=before,
        after=after,
        predicted=trained.predicted_tokens_per_step,
        is_better=is_better,
        recommended=Recommendation(short.speculative_config, variables) if is_better else None,
    )
