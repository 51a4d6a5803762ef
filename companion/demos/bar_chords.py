"""Putting right the chords of single bars of a demo."""

from collections.abc import Iterable
from dataclasses import replace

from generators.analysis.recording import STAND_IN
from generators.analysis.report import chord_places
from generators.music.chart import parse_chart
from generators.music.chords import ChordChange, chord_at, without_repeats
from generators.music.errors import CompanionError
from generators.music.performance import PlayedNote, Track
from generators.overdub.demo import Demo


def with_bar_chords(demo: Demo, typed: Iterable[tuple[float, str]]) -> Demo:
    """Replace the chords of some bars, each named by a second in it, so as to stay with the sound.

    Raises CompanionError if a text is not the chords of one bar.
    """
    heard = demo.heard
    chords = heard.chords
    for seconds, text in typed:
        bar = demo.bar_holding(seconds)
        given = parse_chart(f"| {text} |", heard.key, bar.meter)
        if len(given) != 1:
            raise CompanionError("Give the chords of this one bar, such as Am, or C G.")
        places = chord_places(bar, len(given[0]), heard.resolution)
        after = [] if bar is heard.bars[-1] else [ChordChange(bar.end, chord_at(chords, bar.end))]
        chords = without_repeats(
            [
                *(change for change in chords if change.tick < bar.start),
                *(ChordChange(t, c) for t, c in zip(places, given[0], strict=True) if t < bar.end),
                *after,
                *(change for change in chords if change.tick > bar.end),
            ]
        )
    if chords == heard.chords:
        return demo
    return _restruck(replace(demo, heard=replace(heard, chords=chords, is_charted=True)))


def _restruck(demo: Demo) -> Demo:
    """The notes that stand in for a recording go to the nearest of their new chord."""
    tracks = demo.performance.tracks
    if not demo.is_recording or tracks[0].name != STAND_IN:
        return demo

    def fitted(note: PlayedNote) -> PlayedNote:
        chord = chord_at(demo.heard.chords, note.start)
        near = (note.pitch + step for step in (0, -1, 1, -2, 2, -3, 3))
        pitch = next((p for p in near if chord and p % 12 in chord.pitch_classes), note.pitch)
        return note._replace(pitch=pitch)

    track = Track.of(STAND_IN, map(fitted, tracks[0].notes))
    performance = replace(demo.performance, tracks=(track, *tracks[1:]))
    return replace(demo, performance=performance, heard=replace(demo.heard, notes=track.notes))
