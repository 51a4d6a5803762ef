"""Listening to a song's demo, with whatever the band has said of it."""

from pathlib import Path
from typing import Any

from companion.games.album.rules.songs import MIDI_SUFFIXES, Song
from generators.analysis.analysis import Analysis, analyze
from generators.analysis.inference.bars import has_pickup
from generators.music.chart import chart_text, parse_chart
from generators.music.chords import Chord, chord_at
from generators.music.errors import CompanionError
from generators.music.messages import DRUM_CHANNEL
from generators.music.performance import Bar
from generators.music.pitch import Key
from midi_out.smf.read import read_midi

_MOST_BARS = 16
"""Of chords, on a card."""
_KICKS = (35, 36)
_OPENING_NOTES = 4


def findings(path: Path, song: Song) -> dict[str, Any]:
    """Listen to a demo, and return the fields of `facts.Found`."""
    if path.suffix.lower() not in MIDI_SUFFIXES:
        raise CompanionError("no MIDI")
    timed = read_midi(path).performance
    heard = analyze(
        timed,
        key=Key.parse(song.key) if song.key else None,
        chart=parse_chart(song.chords) if song.chords else None,
    )
    bars = heard.bars[has_pickup(heard.bars, heard.resolution) :]
    has_notes = bool(heard.notes)
    drums = (n for track in timed.tracks for n in track.notes if n.channel == DRUM_CHANNEL)
    found: dict[str, Any] = {
        "key": str(heard.key) * has_notes,
        "tempo": f"{heard.tempo:.0f}",
        "meter": str(heard.meter),
        "chords": _chart(heard) * has_notes,
        "bar_seconds": tuple(round(timed.seconds_at(bar.start), 3) for bar in bars),
        "has_drums": any(note.pitch in _KICKS for note in drums),
    }
    if pitches := sorted(note.pitch for note in heard.notes):
        found["register"] = pitches[len(pitches) // 20], pitches[-1 - len(pitches) // 20]
    if len(heard.melody) >= _OPENING_NOTES:
        top = max(heard.melody, key=lambda note: note.pitch)
        found["opening"] = tuple(note.pitch for note in heard.melody[:_OPENING_NOTES])
        found["peak"] = top.pitch, max(1, sum(bar.start <= top.start for bar in bars))
    return found


def _chart(heard: Analysis) -> str:
    """The first bars, with each half bar's chord, and a loop written once."""

    def chords_of(bar: Bar) -> tuple[Chord | None, ...]:
        ticks = ((3 * bar.start + bar.end) / 4, (bar.start + 3 * bar.end) / 4)
        return tuple(dict.fromkeys(chord_at(heard.chords, tick) for tick in ticks))

    chart = tuple(map(chords_of, heard.bars[heard.first_bar :][:_MOST_BARS]))
    size = next((n for n in (4, 8) if chart[n:] == chart[: len(chart[n:])]), _MOST_BARS)
    return chart_text(chart[:size]) if any(map(any, chart)) else ""
