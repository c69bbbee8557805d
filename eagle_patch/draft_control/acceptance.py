"""How many tokens a step yields at each draft length, by the drafts that were tested lately."""

from collections.abc import Mapping

#: How many drafts had each result: the tokens that were tested, and those that were accepted.
Results = Mapping[tuple[int, int], int]

#: What is left of a result's weight after one step. Old traffic must fade within a few trials.
_FADING = 1 - 1 / 32


class Acceptance:
    def __init__(self, longest: int) -> None:
        #: By position. A token counts as tested only if all before it were accepted.
        self._tested = [0.0] * longest
        self._accepted = [0.0] * longest

    def add_step(self, results: Results) -> None:
        self._tested = [_FADING * count for count in self._tested]
        self._accepted = [_FADING * count for count in self._accepted]
        for (tested, accepted), count in results.items():
            for position in range(min(tested, accepted + 1)):
                self._tested[position] += count
                self._accepted[position] += count * (position < accepted)

    def tokens_per_step(self) -> list[float]:
        """For each length from 0. A position with few results is taken to be like the last."""
        rate, reached, totals = 0.5, 1.0, [1.0]
        for tested, accepted in zip(self._tested, self._accepted, strict=True):
            rate = (accepted + rate) / (tested + 1)
            reached *= rate
            totals.append(totals[-1] + reached)
        return totals
