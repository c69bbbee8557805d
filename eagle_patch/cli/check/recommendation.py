"""The launch lines that ``check`` and ``bench`` recommend."""

import json
import os
import shlex
from dataclasses import dataclass

from eagle_patch.checkpoints import aux_layers, readings
from eagle_patch.targets.families import DESCRIPTION
from eagle_patch.text import printable


@dataclass(frozen=True)
class Recommendation:
    speculative_config: dict[str, object]
    #: Besides ``EAGLE_PATCH=1``.
    variables: dict[str, str]

    def command(self, target: str) -> str:
        option = "--speculative-config", json.dumps(self.speculative_config)
        return _line({"EAGLE_PATCH": "1"} | self.variables, target, *option)


def short_form(head: str) -> Recommendation:
    """With the variables that are set and say how to read the pair, since the verdict used them."""
    names = aux_layers.OVERRIDE, DESCRIPTION, *readings.VARIABLES
    return Recommendation({"model": head}, {x: os.environ[x] for x in names if os.environ.get(x)})


def without_a_head(target: str) -> str:
    return _line({"EAGLE_PATCH": "auto"}, target)


def _line(variables: dict[str, str], *arguments: str) -> str:
    settings = (f"{name}={shlex.quote(value)}" for name, value in variables.items())
    return printable(" ".join([*settings, "vllm serve", shlex.join(arguments)]))
