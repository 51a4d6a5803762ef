"""Whatever card game a record holds, behind one face for `show`, `play` and `export`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from companion.games import song
from companion.games.notebook import game as notebook
from companion.storage.records import Record
from generators.music.errors import CompanionError

if TYPE_CHECKING:
    from companion.games.maids.game import Maids

Game: TypeAlias = "notebook.Notebook | Maids | song.PlainSong"
"""Each has `record`, `finished`, `notices`, `view()`, `brief()` and `as_json()`."""


def _load_maids(record: Record) -> "Maids":
    from companion.games.maids.game import load  # slow to load

    return load(record)


_LOADERS: dict[str, Callable[[Record], Game]] = {
    notebook.NAME: notebook.load,
    "maids": _load_maids,
    song.NAME: song.load,
}


def load_game(record: Record) -> Game:
    """Replay a record through the rules of the game that its `game:` header names."""
    if record.game not in _LOADERS:
        with record.reading_header("game"):
            raise CompanionError(
                f"'{record.game}' is not a game that this version knows. "
                f"Write one of: {', '.join(_LOADERS)}."
            )
    return _LOADERS[record.game](record)
