"""A game in play, as plain data: the one interface that the terminal, the web app and tests drive.

A session never prints or asks. Its files are its only state: a move is on disk before `play`
returns, and whatever needs no person (a seeded deal, a roll, a bot's turn) has followed it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from enum import Enum
from pathlib import PurePath
from typing import Any, Protocol, TypeVar

from generators.music.errors import CompanionError

View_co = TypeVar("View_co", covariant=True)


class IllegalMoveError(CompanionError):
    """A move that can be read, but that the rules forbid."""


class StaleMoveError(CompanionError):
    """A move that was chosen before the game's last change. Nothing was played."""


class RecordError(CompanionError):
    """The game's file could not be read or saved, so another move would fare no better."""


@dataclass(frozen=True)
class Choice:
    """A legal move."""

    move: str
    """What to pass to `play`."""
    label: str = ""
    """What it does, in a few words."""
    points: int | None = None
    """What it would add to the player's score at once, in a game that has one."""


@dataclass(frozen=True)
class Hint:
    """What the bot would play."""

    move: str
    """One of the choices, or empty where the player is to find it."""
    reasons: str


@dataclass(frozen=True)
class Outcome:
    """What a front end has to tell after an action."""

    news: tuple[str, ...] = ()
    """What happened, as the player who acted may know it."""
    notices: tuple[str, ...] = ()
    """Warnings, such as a line of the record that is ignored."""


class Session(Protocol[View_co]):
    """`player` is a name in the game. In a view, None is the table: what everyone may see."""

    @property
    def revision(self) -> str:
        """Names the game as it stands. It changes with every move, and gives no secret away."""

    @property
    def waiting_for(self) -> tuple[str, ...]:
        """Who can move now. Nobody, once the game is over."""

    def refresh(self) -> Outcome:
        """Take in what was written elsewhere, and play and save whatever needs no person."""

    def view(self, player: str | None) -> View_co:
        """Return a frozen value that holds only what this player may know."""

    def choices(self, player: str | None) -> Sequence[Choice]:
        """List this player's legal moves. Real cards and dice are typed, so they are not listed."""

    def play(self, move: str, revision: str, player: str | None = None) -> Outcome:
        """Play and save a move, for `player` or else for whoever is in turn.

        Raises StaleMoveError if the game on disk is no longer at `revision`, after which the
        session is up to date. Any other CompanionError says why the move is refused.
        """

    def undo(self, revision: str | None = None, player: str | None = None) -> Outcome:
        """Take back a person's last move with all that followed by itself. Raises as `play` does.

        With `player`, the move has to be that player's. Without `revision`, it is the session's.
        """


def plain(value: object) -> Any:
    """Turn a view or a list of choices into what `json.dumps` takes."""
    if value is None or type(value) in (str, int, float, bool):  # most are, so these come first
        return value
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Enum):
        return value.name.lower()
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return plain(value._asdict())
    if isinstance(value, Mapping):
        return {str(plain(key)): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    if isinstance(value, PurePath):
        return str(value)
    if isinstance(value, str | int | float):
        return value
    raise TypeError(f"{type(value).__name__} is not plain data")
