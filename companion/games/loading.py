"""Whatever game a record holds, behind one face for `show`, `play` and `export`."""

from __future__ import annotations

from collections.abc import Callable, Collection
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol

from companion.storage.records import Record
from companion.terminal import warn
from generators.music.errors import CompanionError

if TYPE_CHECKING:
    from rich.console import RenderableType

    from generators.compose.brief import Brief

_MODULES = {"notebook": "companion.games.notebook.game", "maids": "companion.games.maids.game"}
"""By a record's `game:` header. Each module has `load(record)` and `HEADERS`, those it reads."""

_MOST_WARNINGS = 10
_COMMON_HEADERS = ("game", "format", "title", "seed")


class Game(Protocol):
    def as_json(self) -> dict[str, Any]:
        """What `show --json` prints."""

    def view(self) -> RenderableType:
        """What `show` draws."""

    def brief(self) -> Brief:
        """What the game hands over to be made into a song."""


def load_game(record: Record) -> Game:
    """Replay a record through its game's rules, and warn of any header that nothing reads."""
    from companion.songs.song_settings import SONG_HEADERS

    if record.game not in _MODULES:
        with record.reading_header("game"):
            raise CompanionError(
                f"'{record.game}' is not a game that this version knows. "
                f"Write one of: {', '.join(_MODULES)}."
            )
    module = import_module(_MODULES[record.game])
    _warn_of_strange_headers(record, [*_COMMON_HEADERS, *module.HEADERS, *SONG_HEADERS])
    load: Callable[[Record], Game] = module.load
    return load(record)


def _warn_of_strange_headers(record: Record, known: Collection[str]) -> None:
    strange = [(name, line) for name, line in record.headers.items() if name not in known]
    for name, line in strange[:_MOST_WARNINGS]:
        nearest = get_close_matches(name, known, n=1)
        advice = f"Did you mean '{nearest[0]}'?" if nearest else "Start a comment with #."
        _warn_once(
            f"Warning: {record.path}, line {line.number}: "
            f"'{name}' is not a setting, so it is ignored. {advice}"
        )
    if more := len(strange[_MOST_WARNINGS:]):
        _warn_once(f"Warning: {record.path} has {more:,} more of such lines.")


@cache
def _warn_once(message: str) -> None:
    warn(message)
