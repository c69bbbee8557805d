"""How a command's launch of vLLM can end early."""

from eagle_patch import EaglePatchError


class LaunchFailed(Exception):
    """The command exits with 1."""


class Refusal(EaglePatchError):
    """Raised in an engine's process, where the user can mend the cause without vLLM's log."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        #: These reach the command's own process whole.
        self.problems = [("refusal", text)]
