"""Refusals whose way out differs between the terminal and the browser."""

from generators.music.errors import CompanionError


class RefusedError(CompanionError):
    """The message gives the cause. `remedy` names another action that would help.

    A front end adds how that is done there, such as by a command.
    """

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause)
        self.remedy = remedy
