"""Refusals and notices whose way out differs between the terminal and the browser."""

from typing import Self

from generators.music.errors import CompanionError

HOST_MUST_UPDATE = "A bandmate has used a newer Composition Companion. The host has to update too."


class FileTrouble(str):
    """A message that names files or commands. `plain` says it to a player who sees neither."""

    plain: str

    def __new__(cls, message: str, plain: str) -> Self:
        trouble = super().__new__(cls, message)
        trouble.plain = plain
        return trouble


class RefusedError(CompanionError):
    """The message gives the cause. `remedy` names another action that would help.

    A front end adds how that is done there, such as by a command.
    """

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause)
        self.remedy = remedy
