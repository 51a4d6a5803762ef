"""The Song screen, and how each of its routes gets at the song."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from companion.editor import SongSession
from companion.library.items import SONGS
from companion.sources import GameSource
from companion.web.call import Call
from companion.web.routing import Screen
from companion.web.site import Site
from generators.music.errors import CompanionError

screen = Screen("song", SONGS, "Song")


class _Sessions(dict[Path, tuple[SongSession, threading.Lock]]):
    """A song's session outlives a request, so that undo survives a reload."""

    def __init__(self, site: Site) -> None:
        super().__init__()


@contextmanager
def song_session(call: Call) -> Iterator[SongSession]:
    """Hold the song's session, which no other request uses meanwhile."""
    call.record()  # it refuses a style from outside the folder
    sessions = call.site.shared(_Sessions)
    if call.path not in sessions:
        sessions.setdefault(call.path, (SongSession(call.path), threading.Lock()))
    session, lock = sessions[call.path]
    with lock:
        yield session


def song_source(call: Call) -> GameSource:
    """Give the song as its file now has it."""
    with song_session(call) as session:
        return session.source


def place_asked(call: Call, source: GameSource) -> int:
    """Read the field `place`, which counts the form's sections from 0."""
    if (place := call.integer("place")) not in range(len(source.song.sections)):
        raise CompanionError("That section is not in the song any more.")
    return place
