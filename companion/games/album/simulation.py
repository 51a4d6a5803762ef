"""A game by bots in an album's folder, and the way back from it."""

import os
from pathlib import Path

from companion.games.album.album import Album
from companion.games.album.bot import play_out
from companion.games.album.entry_files import SIMULATED_ENTRIES
from companion.games.album.folder import editing
from companion.games.album.machine import locked
from companion.games.album.setup import SIMULATED
from companion.games.album.versions import KEPT, RECORD, keep
from companion.storage.records import Record
from generators.music.errors import CompanionError


def simulate(folder: Path) -> Album:
    with editing(folder, by_bots=True) as album:
        play_out(album)
    return album


def take_back(folder: Path) -> None:
    """The bots' game, and whatever was done in it since, goes into `kept/`."""
    with locked(folder):
        record = Record.load(folder / RECORD)
        if not (mark := record.headers.get(SIMULATED)):
            return
        keep(folder, record.text)
        Record(record.path, record.lines[: mark.number - 1]).save()
        entries = folder / SIMULATED_ENTRIES
        try:
            if entries.exists():
                entries.rename(folder / KEPT / f"{entries.name}-{os.urandom(6).hex()}")
        except OSError as error:
            raise CompanionError(f"Cannot set {entries} aside: {error.strerror}.") from None
