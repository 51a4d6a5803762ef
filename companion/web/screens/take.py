"""A take: the teacher's words, the player's notes over the chords, and the song's earlier takes."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from companion.library.items import SONGS
from companion.reviewing import figure_words, review_file
from companion.storage.midi_files import read_midi
from companion.web.call import Call
from companion.web.covers import Cover, Covers, day_of
from companion.web.pages import address
from companion.web.routing import Screen
from companion.web.screens.song.tracks import add_track
from companion.web.take_chart import chart_sections, outline, seconds_of
from generators.music.errors import CompanionError
from generators.music.times import clock_time
from generators.review.review import review
from generators.review.solo import NoteFit
from midi_out.notation.words import with_signs

screen = Screen("take", ("midi",))

_EARLIER = 5
"""So many earlier takes stand beside this one."""
_MOOD = re.compile(r"Solo \d \(.+\)")
"""What only the solos of an improvisation are called."""
_FITS = {
    NoteFit.CHORD: "In the chord",
    NoteFit.SCALE: "In the scale",
    NoteFit.PASSING: "Passing",
    NoteFit.BLUE: "Blue",
    NoteFit.OUTSIDE: "Outside",
}


@screen.state
def state(call: Call) -> dict[str, Any]:
    song, own = _covers(call)
    shown: dict[str, Any] = {"title": f"{own.title} of {song.title}" if song else own.title}
    values = {"own": own, "song": song, "is_song": song and song.item.kind in SONGS}
    file = read_midi(call.path)
    try:
        found = review(file.performance, file.hook)
    except CompanionError as why:
        return shown | {"html": call.html("take_empty.html", why=str(why), **values)}
    performance = found.take.solo.performance
    html = call.html(
        "take_view.html",
        review=found,
        sections=chart_sections(found),
        takes=[(own, figure_words(found), outline(found)), *_earlier(song, own)],
        length=clock_time(performance.seconds),
        seconds_of=lambda bars: seconds_of(performance, bars),
        was_improvised=any(_MOOD.fullmatch(marker.name) for marker in performance.markers),
        fits=_FITS,
        day_of=day_of,
        signed=with_signs,
        **values,
    )
    notices = [f"In this take, {warning}." for warning in file.warnings]
    return shown | {"html": html, "notices": notices}


@screen.post("keep")
def keep(call: Call) -> dict[str, Any]:
    """Make the take a track of its song, and go there."""
    song, _ = _covers(call)
    if not song or song.item.kind not in SONGS:
        raise CompanionError("This take belongs to no song. Open a song, and bring it as a file.")
    answer = add_track(replace(call, found=song.item), call.path)
    return answer | {"go": address("song", song.item.name)}


def _covers(call: Call) -> tuple[Cover | None, Cover]:
    """Find the song that the take is filed under, if any, and the take's own cover."""
    for song in call.site.shared(Covers).all():
        for take in song.takes:
            if take.item == call.item:
                return song, take
    return None, Cover(call.item, call.item.stem, "")


def _earlier(song: Cover | None, own: Cover) -> list[tuple[Cover, dict[str, str], str]]:
    """List the latest takes before this one in which something was played."""
    takes = song.takes[song.takes.index(own) + 1 :] if song else ()
    rows = []
    for take in (each for each in takes if each.is_take):
        if summary := _summary(take.item.path, take.changed):
            rows.append((take, *summary))
        if len(rows) == _EARLIER:
            break
    return rows


@lru_cache(64)
def _summary(path: Path, _changed: float) -> tuple[dict[str, str], str] | None:
    try:
        found = review_file(path)
    except CompanionError:
        return None
    return figure_words(found), outline(found)
