"""The target, the head that is adapted if there is one, and whether they can be trained."""

import os
from dataclasses import dataclass
from pathlib import Path

from eagle_patch import EaglePatchError
from eagle_patch.checkpoints import aux_layers, readings
from eagle_patch.checkpoints.checkpoint import Decoder, Head, no_weights, read_head
from eagle_patch.checkpoints.files import locate
from eagle_patch.cli.check import target as targets
from eagle_patch.cli.check.pair import PairReport, examine
from eagle_patch.launch.methods import EAGLE3
from eagle_patch.training import config


@dataclass(frozen=True)
class Pair:
    target: Decoder
    start: Head | None
    aux: aux_layers.AuxLayers
    warnings: list[str]

    @classmethod
    def read(cls, target_location: str, start_location: str | None) -> "Pair":
        target = targets.read(_absolute(target_location))
        if start_location is None:
            aux = aux_layers.resolve({}, target.num_layers, os.environ.get(aux_layers.OVERRIDE))
            return cls(target, None, aux, [])
        start = read_head(locate(_absolute(start_location)))
        report = require_fit(target, start.location)
        if report.method != EAGLE3.name or report.aux_layers is None:
            raise EaglePatchError(
                f"{start_location} is a head for the method {report.method}, and only EAGLE-3 "
                "heads are trained. Leave out --from to train a new one."
            )
        if start.shapes is None:
            raise no_weights(start)
        if start.is_quantised:
            raise EaglePatchError(
                f"{start_location} is quantised. Start from an unquantised copy of it."
            )
        return cls(target, start, report.aux_layers, report.warnings)

    def head(self, max_model_len: int) -> Head:
        if not self.start:
            return config.new(self.target, self.aux, max_model_len)
        read = readings.readings_of(self.start, max_model_len, readings.chosen_in(os.environ))
        return config.adapted(self.target, self.start, self.aux, read)


def _absolute(location: str) -> str:
    """The head's config names its target, for speculators to load."""
    return str(Path(location).resolve()) if os.path.isdir(location) else location  # noqa: PTH112


def require_fit(target: Decoder, head: str, parallel_sizes: tuple[int, int] = (1, 1)) -> PairReport:
    report = examine(target.location, head, *parallel_sizes)
    if not report.fits:
        raise EaglePatchError(
            " ".join(["The head will not work with this target.", *report.problems])
        )
    return report
