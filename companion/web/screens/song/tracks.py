"""A song's tracks: their rows in the mixer, and bringing, changing and removing one."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from companion.editor import edited
from companion.games.session import StaleMoveError
from companion.sources import GameSource
from companion.web.call import Call
from companion.web.notices import OfferError, offer
from companion.web.screens.song.opening import screen, song_session, song_source
from companion.web.wording import worded
from companion.wording import listed
from generators.music.song import Song
from generators.music.times import exact_time
from generators.songwriting.track_places import silenced_by, start_of


@dataclass(frozen=True)
class TrackRow:
    name: str
    file: str
    is_midi: bool
    level: float
    is_off: bool
    start: str
    trouble: str
    """Why it does not play, if it does not."""


def rows(call: Call, source: GameSource) -> list[TrackRow]:
    """Describe each track for the mixer."""
    found = []
    for track in source.written.tracks:
        start, trouble = start_of(source.song, track), source.track_troubles.get(track.name)
        row = TrackRow(
            track.name,
            track.file,
            track.is_midi,
            track.level,
            track.is_off,
            "" if start is None else exact_time(start),
            worded(call, trouble) if trouble else "",
        )
        found.append(row)
    return found


def ask_before_silencing(call: Call, before: Song, after: Song) -> None:
    """Refuse an edit that would silence a track, with a button that makes it all the same."""
    names = [track.name for track in silenced_by(before, after)]
    if names and "anyway" not in call.fields:
        text = (
            f"{listed(names)} cannot follow that change, and would be silent until you change it "
            "back. Nothing is deleted."
        )
        fields = call.fields | {"anyway": "yes"}
        raise OfferError(offer(text, "Change it anyway", act="edit", fields=fields))


def add_track(call: Call, file: Path, at: str | None = None) -> dict[str, Any]:
    """Add a file to the song as it now stands. Without `at`, it finds its own place."""
    from companion.song_tracks import TrackWishes, new_track

    with new_track(song_source(call), file, TrackWishes(at=at)) as new, song_session(call) as song:
        song.edit("add_track", song.revision, track=new.track)
    where = new.news[-1].partition(" To move it")[0]
    news = f"{new.track.name} is now a track of the song. {where} To move it, tap it in the mixer."
    return {"news": [news], "notices": new.notices}


@screen.upload("add-track")
def bring(call: Call) -> dict[str, Any]:
    return call.job(lambda progress: add_track(call, call.uploaded))


@screen.post("track-level")
def set_level(call: Call) -> None:
    level = None if call.text("level") == "off" else call.number("level")
    with song_session(call) as session:
        session.edit("set_track_level", call.revision, name=call.text("track"), level=level)


@screen.post("change-track")
def change(call: Call) -> None:
    """Only the fields that were changed are sent. If one is refused, neither is made."""
    name = call.text("track")
    edits: list[tuple[str, dict[str, str]]] = []
    if "at" in call.fields:
        edits.append(("move_track", {"name": name, "at": call.text("at")}))
    if "name" in call.fields:
        edits.append(("rename_track", {"name": name, "to": call.text("name")}))
    with song_session(call) as session:
        if call.revision != session.revision:
            raise StaleMoveError
        for edit, arguments in edits:
            edited(session.source, edit, **arguments)
        for edit, arguments in edits:
            session.edit(edit, session.revision, **arguments)


@screen.post("remove-track")
def remove(call: Call) -> dict[str, Any]:
    with song_session(call) as session:
        session.edit("remove_track", call.revision, name=call.text("track"))
    return {"news": [offer(f"Removed {call.text('track')}.", "Undo", act="undo")]}
