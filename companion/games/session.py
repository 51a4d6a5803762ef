"""What the session of any game gives the terminal and the web app, as plain data.

A session never prints or asks. Its files are its only state: a move is on disk before `play`
returns, and whatever needs no person (a seeded deal, a roll, a bot's turn) has followed it.
A move names the `revision` that it was chosen at, and is stale if the game has gone on since.
A view holds only what its player may know. With no player, that is what everyone may see.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from enum import Enum
from pathlib import PurePath
from typing import Any

from generators.music.errors import CompanionError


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
