"""A game by bots in an album's folder, and the way back from it.

Bots never play an album that the band has begun: they would lift its blinds and cast its ballots.
"""

import os
from pathlib import Path

from companion.album.album import Album
from companion.album.bot import play_out
from companion.album.entry_files import SIMULATED_ENTRIES
from companion.album.folder import editing
from companion.album.machine import locked
from companion.album.setup import SIMULATED
from companion.album.versions import KEPT, RECORD, keep, spare_of
from companion.records import Record
from generators.errors import CompanionError


def simulate(folder: Path) -> Album:
    with editing(folder, by_bots=True) as album:
        if _is_begun(album):
            raise CompanionError(
                f"The band has begun the album in {album.folder}, so bots may not play it.\n"
                "To see a whole game, start another with 'companion album new', and simulate that."
            )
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


def _is_begun(album: Album) -> bool:
    """Also where a sync has taken away the moves that were made on this machine."""
    if album.setup.is_simulated:
        return False
    spare = spare_of(album.folder)
    played_here = spare and spare.is_sound and spare.history.trail
    return bool(album.history.trail or played_here)
