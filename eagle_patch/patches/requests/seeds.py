"""A seeded request's nth token gets its generator's nth draw, however many drafts were rejected."""

from typing import Any


class Seed:
    def __init__(self, generator: Any, longest_draft: int) -> None:
        self.generator = generator
        #: By the number of tokens generated: the state from which the next is drawn.
        self._states = {0: generator.get_state()}
        # Enough for the steps that may be in flight, and be thrown away.
        self._kept = 4 * (longest_draft + 1)
        self._generated = 0

    def seek(self, generated: int) -> bool:
        """False while the request reads its prompt, or its own text again: that token is unused."""
        if (state := self._states.get(generated)) is not None:
            self.generator.set_state(state)
            self._generated = generated
        return state is not None

    def advance(self) -> None:
        """After the draw."""
        self._states[self._generated + 1] = self.generator.get_state()
        self._states.pop(self._generated - self._kept, None)
