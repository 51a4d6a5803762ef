"""Other chords and other takes, which are heard before they are kept. Nothing is saved."""

from __future__ import annotations

from typing import Any

from starlette.responses import Response

from companion.songs.settings import another_take, take_of
from companion.web.call import Call
from companion.web.screens.song import view
from companion.web.screens.song.opening import place_asked, screen, song_source
from companion.web.sound import performance_sound
from generators.arrange.assemble import assemble
from generators.music.chart import bar_symbols
from generators.music.meter import QUARTER
from generators.music.song import Song
from generators.songwriting.composing import completed
from generators.songwriting.edits import section_called, set_bar_chords, suggest_chords
from generators.songwriting.performing import as_performed
from generators.songwriting.suggestions import borrowed_chords, plain_chords
from generators.songwriting.surroundings import around

_TAKES_SHOWN = 4


@screen.get("chords")
def chords(call: Call) -> dict[str, Any]:
    """List the chords that fit a bar's melody best, the key's own, and a few borrowed ones."""
    source, name, bar = song_source(call), call.text("section"), call.integer("bar")
    fitting = suggest_chords(source.written, name, bar)
    section, key = section_called(source.song, name), source.song.key
    ticks = range(*section.bar_lines[bar - 1 : bar + 1])
    return {
        "chords": fitting,
        "plain": [str(chord) for chord in plain_chords(key)],
        "borrowed": [str(chord) for chord in borrowed_chords(section, ticks, key)],
    }


@screen.get("try-chord")
def try_chord(call: Call) -> Response:
    """Play from the bar before to the bar after, with these chords. Nothing is saved."""
    source, bar = song_source(call), call.integer("bar")
    song, place = around(source.written, place_asked(call, source))
    tried = set_bar_chords(song, song.sections[place].id, bar, call.text("chords"))
    return _trial(call, completed(tried, source.brief), place, range(bar - 2, bar + 1))


@screen.get("takes")
def takes(call: Call) -> dict[str, Any]:
    """List this take of a section among its neighbours, each by its `step` from this one.

    `name` says whether they are takes of "verse-2" alone or of every "verse".
    """
    source, name = song_source(call), call.text("name")
    song, place = around(source.written, place_asked(call, source))
    now = take_of(song, name)
    first = max(1, now - 1)
    found = []
    for number in range(first, first + _TAKES_SHOWN):
        other = another_take(song, source.brief, name, number - now) if number != now else song
        found.append({"number": number, "step": number - now, "section": _outline(other, place)})
    return {"takes": found}


@screen.get("try-take")
def try_take(call: Call) -> Response:
    source, step = song_source(call), call.integer("step")
    song, place = around(source.written, place_asked(call, source))
    tried = another_take(song, source.brief, call.text("name"), step) if step else song
    return _trial(call, tried, place, range(song.sections[place].bars))


def _outline(song: Song, place: int) -> dict[str, Any]:
    """Give a section's chords and notes as they are sung, without asking the band."""
    section = as_performed(song).sections[place]
    return {
        "chords": [bar_symbols(bar) for bar in section.chart],
        "notes": [
            {"start": n.start / QUARTER, "length": n.length / QUARTER, "midi": n.pitch.midi}
            for n in section.notes
        ],
    }


def _trial(call: Call, song: Song, place: int, bars: range) -> Response:
    """Play some bars of an unsaved song with the band, counted from 0 at the section's first."""
    score = assemble(as_performed(song))
    first = song.sections[place].bars_in(score.sections[place]).start
    lines = (min(max(0, first + bar), len(score.bars)) for bar in (bars.start, bars.stop))
    start, stop = (score.bar_lines[line] for line in lines)
    performance = view.performed_in(score, range(start, stop), song.humanize)
    call.fields["from"], call.fields["to"] = map(performance.seconds_at, (start, stop))
    return performance_sound(call, performance)
