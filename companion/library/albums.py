"""Keeping an album's songs linked to their demos when those are renamed or removed."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from unicodedata import normalize

from companion.games.album.album import Album
from companion.games.album.folder.machine import viewer
from companion.games.album.folder.store import editing, open_album
from companion.games.album.record.entries import SongFacts
from companion.games.album.rules.songs import Facts, relative
from generators.music.errors import CompanionError


class UnopenedError(CompanionError):
    """An album cannot be opened, so nobody knows which demos it has."""


def relink(
    folder: Path, home: Path, gone: Iterable[Path], new_place: Callable[[Path, Path], Path]
) -> Album | None:
    """Point an album at the new place of each demo that is, or lies in, one of the paths `gone`.

    `home` is where its demos are named from, which is its folder unless it lies in the bin.
    `new_place` is given that path and the rest of the way to the demo. The album is returned if it
    was changed.
    """
    spelled = {_composed(path): path for path in gone}

    def gone_with(name: str) -> Path | None:
        demo = _composed(home / name)
        return next((each for each in (demo, *demo.parents) if each in spelled), None)

    def relinked(name: str) -> str:
        old = gone_with(name)
        if old is None:
            return name
        return relative(new_place(spelled[old], _composed(home / name).relative_to(old)), home)

    try:
        songs = open_album(folder).ledger.songs
    except CompanionError:
        raise UnopenedError(
            f"The album {home.name} cannot be opened. If it has this as a demo, choose New demo "
            "there once it opens again."
        ) from None
    if not any(gone_with(name) for song in songs for name in song.files):
        return None
    with editing(folder) as album:
        player = viewer(folder, album.setup) or album.setup.players[0]
        for song in list(album.ledger.songs):
            files = tuple(map(relinked, song.files))
            if files != song.files:
                album.enter(player, SongFacts(song.id, Facts(files=files)))
    return album


def _composed(path: Path) -> Path:
    """Spell a path in one way, since a sync may change how its accents are stored."""
    return Path(normalize("NFC", os.path.normpath(path)))
