"""Whatever card game a record holds, behind one face for `show`, `play` and `export`."""

from collections.abc import Callable

from companion.games import song
from companion.games.maids import game as maids
from companion.games.notebook import game as notebook
from companion.storage.records import Record
from generators.music.errors import CompanionError

Game = notebook.Notebook | maids.Maids | song.PlainSong
"""Each has `record`, `finished`, `notices`, `view()`, `brief()` and `as_json()`."""

_LOADERS: dict[str, Callable[[Record], Game]] = {
    notebook.NAME: notebook.load,
    maids.NAME: maids.load,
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
