"""Other chords and other takes, which are heard before they are kept. Nothing is saved."""

from __future__ import annotations

from typing import Any

from starlette.responses import Response

from companion.editor import edited
from companion.songs.settings import take_of
from companion.sources import GameSource
from companion.web.call import Call
from companion.web.screens.song import view
from companion.web.screens.song.opening import place_asked, screen, song_source
from companion.web.sound import performance_sound
from generators.songwriting.edits import suggest_chords

_TAKES_SHOWN = 4


@screen.get("chords")
def chords(call: Call) -> dict[str, Any]:
    section, bar = call.text("section"), call.integer("bar")
    return {"chords": suggest_chords(song_source(call).written, section, bar)}


@screen.get("try-chord")
def try_chord(call: Call) -> Response:
    """Play from the bar before to the bar after, with these chords. Nothing is saved."""
    source, bar = song_source(call), call.integer("bar")
    place = place_asked(call, source)
    section, chords = source.song.sections[place].id, call.text("chords")
    tried = edited(source, "set_bar_chords", section=section, bar=bar, chords=chords)
    return _trial(call, tried, place, range(bar - 2, bar + 1))


@screen.get("takes")
def takes(call: Call) -> dict[str, Any]:
    """List this take of a section among its neighbours, each by its `step` from this one.

    `name` says whether they are takes of "verse-2" alone or of every "verse".
    """
    source = song_source(call)
    place = place_asked(call, source)
    now = take_of(source.written, call.text("name"))
    first = max(1, now - 1)
    found = []
    for number in range(first, first + _TAKES_SHOWN):
        other = _with_take(call, source, number - now)
        found.append(
            {"number": number, "step": number - now, "section": view.section(other, place)}
        )
    return {"takes": found}


@screen.get("try-take")
def try_take(call: Call) -> Response:
    source = song_source(call)
    place = place_asked(call, source)
    tried = _with_take(call, source, call.integer("step"))
    return _trial(call, tried, place, range(source.song.sections[place].bars))


def _with_take(call: Call, source: GameSource, step: int) -> GameSource:
    return edited(source, "another_take", name=call.text("name"), step=step) if step else source


def _trial(call: Call, source: GameSource, place: int, bars: range) -> Response:
    """Play some bars of an unsaved song, counted from 0 at the section's first."""
    seconds, first = view.bar_seconds(source), view.first_bar(source, place)
    for field, bar in (("from", bars.start), ("to", bars.stop)):
        call.fields[field] = seconds[min(max(0, first + bar), len(seconds) - 1)]
    return performance_sound(call, source.performance())
