"""Why a launch cannot work."""

from collections.abc import Sequence
from typing import NamedTuple

from eagle_patch import EaglePatchError


class Problem(NamedTuple):
    #: For programs, which must not go by the text.
    code: str
    text: str


class LaunchError(EaglePatchError):
    """Its ``code`` is the first problem's."""

    problems: tuple[Problem, ...] = ()

    @classmethod
    def of(cls, problems: Sequence[Problem], opening: str = "") -> "LaunchError":
        sentences = opening, *(problem.text for problem in problems)
        error = cls(" ".join(filter(None, sentences)), code=problems[0].code)
        error.problems = tuple(problems)
        return error
