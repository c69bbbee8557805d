"""The prompts as tokens, divided into those that are trained on and those that measure."""

from dataclasses import dataclass

from eagle_patch import EaglePatchError
from eagle_patch.cli.bench.prompts import Prompt, choose
from eagle_patch.cli.bench.workload import Tokeniser
from eagle_patch.cli.host import Host
from eagle_patch.training.general_prompts import general_prompts
from eagle_patch.training.storage import digest

Rows = list[list[int]]
_HOLD_ONE_IN, _MOST_HELD = 10, 64
#: How many general prompts an adapted head rehearses, for each of the user's.
_REHEARSED = 0.5


@dataclass(frozen=True)
class PromptSets:
    own: Rows
    rehearsed: Rows
    held_out: Rows
    #: ``bench``'s.
    general: Rows
    #: These are the launch's, by the user's options.
    dtype: str
    max_model_len: int

    @property
    def recorded(self) -> Rows:
        return [*self.own, *self.rehearsed, *self.held_out]


def require_enough(count: int) -> None:
    if count < 2:
        raise EaglePatchError(
            "All the prompts are the same one, and one must be held out. Give more, with one on "
            "each line: a hundred to adapt a head, and thousands for a new one."
        )


def divide(host: Host, target: str, prompts: list[Prompt], raw: bool, adapts: bool) -> PromptSets:
    """Call it where vLLM may be imported. A repeat would get the same answer, and is left out."""
    tokeniser = Tokeniser(host, target)
    distinct = {digest(row): row for row in tokeniser.rows(prompts, raw)}
    require_enough(len(distinct))
    rows = [distinct[name] for name in sorted(distinct)]
    held = min(max(len(rows) // _HOLD_ONE_IN, 1), _MOST_HELD)

    def ours(texts: list[Prompt]) -> Rows:
        fitting = (x for x in map(tokeniser.row, texts) if tokeniser.leaves_room(x))
        return [*{digest(x): x for x in fitting if digest(x) not in distinct}.values()]

    rehearsed = general_prompts()[::-1][: int(adapts * _REHEARSED * (len(rows) - held))]
    config = tokeniser.config
    return PromptSets(
        own=rows[held:],
        rehearsed=ours([*rehearsed]),
        held_out=rows[:held],
        general=ours(choose(None, [1])[0]),
        dtype=str(config.dtype).removeprefix("torch."),
        max_model_len=config.max_model_len,
    )
