"""The Song screen, and how each of its routes gets at the song."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from companion.editor import EditHistory, SongSession
from companion.library.items import SONGS
from companion.sources import GameSource
from companion.web.call import Call
from companion.web.kept import kept_for
from companion.web.routing import Screen
from companion.web.site import Site
from generators.music.errors import CompanionError

screen = Screen("song", SONGS, "Song")


class _Histories(dict[Path, tuple[EditHistory, threading.Lock]]):
    """They last as long as the server, so that undo survives a reload."""

    def __init__(self, site: Site) -> None:
        super().__init__()


@contextmanager
def song_session(call: Call) -> Iterator[SongSession]:
    """Hold the song's session, which no other request uses meanwhile."""
    call.record()  # it refuses a style from outside the folder
    histories = call.site.shared(_Histories)
    history, lock = histories.setdefault(call.path, (EditHistory(), threading.Lock()))

    def opened() -> SongSession:
        session = SongSession(call.path, history)
        kept_for(call, session.source.written.seconds)
        return session

    with lock:
        yield kept_for(call).result("session", None, opened)


def song_source(call: Call) -> GameSource:
    """Give the song as its file now has it."""
    with song_session(call) as session:
        return session.source


def place_asked(call: Call, source: GameSource) -> int:
    """Read the field `place`, which counts the form's sections from 0."""
    if (place := call.integer("place")) not in range(len(source.song.sections)):
        raise CompanionError("That section is not in the song any more.")
    return place
