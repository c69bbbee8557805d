"""The launches that requests are compared on, and what the comparison finds for each batch."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pytest

from eagle_patch import matrix
from eagle_patch.launch.drafting import LENGTH, LOOKUP
from eagle_patch_reference import engine
from scripts.matrix_file import REQUEST_RESULTS, request_results
from support import device, draft_oracle, release, request_inputs, vendor
from support.differential import answers, difference, with_tokenizer


@dataclass(frozen=True)
class Launch:
    #: From a workshop and the runner: a pair, its batches by name, and the options they need.
    inputs: Callable
    runner: str
    #: For the engine with the draft alone.
    options: dict = field(default_factory=dict)


class Verdict(NamedTuple):
    #: One of ``REQUEST_RESULTS``, or ``wrong``.
    result: str
    detail: str = ""


def schedulings(runner):
    """By name. With a draft, each runner at first has only one."""
    if runner == "v1" or not release.before("0.16.0"):
        yield "sync", {"async_scheduling": False}
    if not release.before("0.11.1"):
        yield "async", {"async_scheduling": True}


def graph_options():
    """Empty on the CPU build, which has no graphs, and on 0.10.0, whose kind is not emulated."""
    if vendor.NAME:
        return vendor.with_graphs("PIECEWISE")
    if device.IS_REAL:
        return {"enforce_eager": False}
    return {} if release.INSTALL.is_for_cpu or release.before("0.10.1") else engine.with_graphs()


LAUNCHES = {
    f"{inputs.__name__}-{runner}-{scheduling}": Launch(inputs, runner, options)
    for runner in release.RUNNERS
    for inputs in request_inputs.for_runner(runner)
    for scheduling, options in schedulings(runner)
}


def _with_lookup_and_changing_lengths(pair, prepare):
    if prepare:
        prepare()
    draft_oracle.follow_the_script()
    draft_oracle.remember(pair)


def compare(workshop, name, only=None, patched=True, is_tuned=False):
    """A verdict for each of the launch's batches. It has graphs, unless it is tuned."""
    launch = LAUNCHES[name]
    pair, batches, options = launch.inputs(workshop, launch.runner)
    options = with_tokenizer(workshop) | options | {"env": release.RUNNERS[launch.runner]}
    batches = {k: v for k, v in batches.items() if not only or k in ("plain", *only)}

    def without_a_draft():
        # See `release.CAN_CHUNK_WITH_A_SEED`.
        whole_prompts = {"max_num_batched_tokens": 64} if "crowded" in batches else {}
        # With the other scheduling, vllm-ascend's own penalties miss the generated tokens.
        in_step = {"async_scheduling": False} if vendor.NAME else {}
        return answers(pair, batches, draft=False, **options | whole_prompts | in_step)

    wanted = workshop.once(
        without_a_draft, (), {}, (launch.inputs.__name__, launch.runner, *batches)
    )
    errors = "".join(x.error or "" for x in wanted.values())
    is_theirs = vendor.NAME or release.INSTALL.is_for_cpu
    assert is_theirs or "NVIDIA driver" not in errors, f"the reference platform failed: {errors}"
    possible = {key: batch for key, batch in batches.items() if not wanted[key].error}
    if is_tuned:
        options["env"] = options["env"] | {LENGTH: "auto", LOOKUP: "1"}
        prepare = options.get("prepare")
        options["prepare"] = partial(_with_lookup_and_changing_lengths, pair, prepare)
    # There, an image in a padded step ends the engine, even without a draft.
    cannot_pad = name.startswith("pictures-v2") and release.before("0.18.0")
    graphs = {} if is_tuned or cannot_pad else graph_options()
    got = answers(pair, possible, draft=True, patched=patched, **options | launch.options | graphs)
    assert not graphs or device.IS_REAL or all(x.error or x.had_graphs for x in got.values())
    return {
        key: _verdict(batch, got[key], wanted[key], got.get("plain"))
        if key in possible
        else _without_a_reference(wanted[key].error)
        for key, batch in batches.items()
    }


def _without_a_reference(error):
    is_our_gap = re.search(r"stand-in device lacks|'_OpNamespace' .* has no attribute", error)
    return Verdict("not run" if is_our_gap else "not applicable", error)


def _verdict(batch, got, wanted, plain):
    """``plain`` is what the batch's plain requests got by themselves."""
    if got.is_rejected:
        return Verdict("rejected", got.error)
    if found := difference(batch, got, wanted):
        return Verdict("wrong", found)
    if plain is None or got is plain:
        return Verdict("works") if got.accepted else Verdict("wrong", "no draft was accepted")
    if got.drafts > plain.drafts and got.accepted >= plain.accepted:
        return Verdict("works")
    is_kept = (got.drafts, got.accepted) == (plain.drafts, plain.accepted)
    counts = f"{got.accepted} accepted in {got.drafts} drafts"
    return Verdict("works without drafts" if is_kept else "stops all drafts", counts)


def results(workshop, name, only=None):
    """By feature. Where several batches show one, its result is the worst of theirs."""
    found = {}
    for batch, (result, detail) in compare(workshop, name, only).items():
        assert result in REQUEST_RESULTS, f"{batch}: {detail}"
        feature = re.sub(r"-\d+$", "", batch)
        found[feature] = max(result, found.get(feature, result), key=REQUEST_RESULTS.index)
    assert found.pop("plain", "works") == "works"
    return found


def assert_as_recorded(workshop, name, only=None):
    row = matrix.load_all()[vendor.KEY if vendor.NAME else release.row_name()]
    recorded, found = request_results(row, name.partition("-")[2]), results(workshop, name, only)
    assert found and found == {feature: recorded.get(feature) for feature in found}


def assert_the_same_when_tuned(workshop, name):
    """How many drafts a request gets is then the script's affair, so only answers are compared."""
    verdicts = compare(workshop, name, is_tuned=True)
    assert {key: x.detail for key, x in verdicts.items() if x.result == "wrong"} == {}


def record(workshop, name, folder, measure=results):
    path = Path(folder, "requests", f"{name}.json")
    if path.exists():
        pytest.skip("measured before the interruption")
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(measure(workshop, name)))
