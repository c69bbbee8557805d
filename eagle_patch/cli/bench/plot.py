"""Draws ``bench``'s speed-ups against the load. It needs the ``plot`` extra."""

import importlib.util
import os
from collections.abc import Sequence
from pathlib import Path

from eagle_patch import EaglePatchError
from eagle_patch.cli.bench.advice import Load

_SUFFIXES = (".png", ".svg", ".pdf")


def require_possible(path: Path) -> None:
    """Raise now if no plot can be saved, since measuring takes minutes."""
    if importlib.util.find_spec("matplotlib") is None:
        raise EaglePatchError("--plot needs Matplotlib. Install eagle-patch[plot], or matplotlib.")
    if path.suffix.lower() not in _SUFFIXES:
        raise EaglePatchError(f"Cannot plot to {path}. End its name with {', '.join(_SUFFIXES)}.")
    if path.is_dir() or not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise EaglePatchError(
            f"Cannot write {path}. Name a file in a folder that you can write to."
        )


def draw(loads: Sequence[Load], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), dpi=150, layout="constrained")
    axes, sizes = figure.subplots(), [load.batch_size for load in loads]
    axes.axhline(1, color="grey", linestyle=":", label="no head")
    for runs in zip(*(load.runs for load in loads), strict=True):
        label = f"length {runs[0].speculative_tokens}"
        axes.plot(sizes, [run.speed_up for run in runs], marker=".", linewidth=1, label=label)
    for label, style, tuned in (
        ("auto", "ko-", [load.auto for load in loads]),
        ("auto + lookup", "ks--", [load.auto_with_lookup for load in loads]),
    ):
        if speed_ups := [run.speed_up for run in tuned if run]:
            axes.plot(sizes, speed_ups, style, label=label)
    axes.set_xscale("log", base=2)
    axes.set_xticks(sizes, list(map(str, sizes)))
    axes.set(xlabel="requests at a time", ylabel="speed-up")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    try:
        figure.savefig(path)
    except OSError as error:
        raise EaglePatchError(f"Cannot write {path}: {error.strerror}.") from None
