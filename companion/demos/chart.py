"""A demo's bars with their chords and loudness, to draw, and a bar's chords put right."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from companion.demos.beats import timed_notes
from companion.demos.opening import OpenedDemo
from generators.analysis.evidence.beats import beats_of
from generators.analysis.recording import STAND_IN
from generators.music.chart import parse_chart, places_in_bar
from generators.music.chords import NO_CHORD, ChordChange, chord_at, without_repeats
from generators.music.errors import CompanionError
from generators.music.meter import QUARTER
from generators.music.performance import Bar, PlayedNote, Track
from generators.overdub.demo import Demo
from midi_out.audio.notes import spectra_of_notes
from midi_out.audio.spectra import ONSET_RATE, Floats

_SLICES = 48


@dataclass(frozen=True)
class ChartBar:
    number: int
    """As `analyze` counts. A pickup is 0."""
    start: float
    end: float
    """In seconds."""
    beats: int
    chords: tuple[tuple[float, str], ...]
    """Each chord's symbol, after the share of the bar that lies before it."""
    text: str
    """The chords as they would be typed."""
    peaks: tuple[float, ...]
    """The loudness of even slices of the bar, from 0 to 1."""


def chart_bars(opened: OpenedDemo) -> list[ChartBar]:
    """List the bars in which there is music, from any pickup to the end."""
    heard, at, level = opened.demo.heard, opened.demo.timed.seconds_at, _level(opened)
    first_note = heard.notes[0].start + heard.resolution // 4 if heard.notes else 0
    shown = []
    for index, bar in enumerate(heard.bars):
        if bar.end <= first_note and index < heard.first_bar:
            continue
        ticks = [bar.start, *(c.tick for c in heard.chords if bar.start < c.tick < bar.end)]
        symbols = {tick: str(chord_at(heard.chords, tick) or NO_CHORD) for tick in ticks}
        beats = beats_of(bar, heard.resolution)
        is_plain = ticks == _places(bar, len(ticks), heard.resolution)
        edges = np.linspace(at(bar.start), at(bar.end), _SLICES + 1) * ONSET_RATE
        rows = np.minimum(np.maximum(edges.astype(int) - 2, 0), len(level) - 1)
        peaks = np.maximum.reduceat(level[: rows[-1] + 1], rows[:-1])
        shown.append(
            ChartBar(
                index + 1 - heard.bar_one,
                at(bar.start),
                at(bar.end),
                len(beats),
                tuple(((t - bar.start) / (bar.end - bar.start), s) for t, s in symbols.items()),
                " ".join(
                    symbols.get(t, "/") for t in (ticks if is_plain else sorted({*ticks, *beats}))
                ),
                tuple(peaks.tolist()),
            )
        )
    return shown


def with_bar_chords(opened: OpenedDemo, typed: Iterable[tuple[float, str]]) -> OpenedDemo:
    """Replace the chords of some bars, each named by a second in it, so as to stay with the sound.

    Raises CompanionError if a text is not the chords of one bar.
    """
    heard = opened.demo.heard
    chords = heard.chords
    for seconds, text in typed:
        tick = opened.demo.timed.tick_at(seconds)
        bar = heard.bars[max(0, bisect_right(heard.bars, tick, key=lambda bar: bar.start) - 1)]
        given = parse_chart(f"| {text} |", heard.key, bar.meter)
        if len(given) != 1:
            raise CompanionError("Give the chords of this one bar, such as Am, or C G.")
        places = _places(bar, len(given[0]), heard.resolution)
        after = [ChordChange(bar.end, chord_at(chords, bar.end))] * (bar is not heard.bars[-1])
        chords = without_repeats(
            [
                *(change for change in chords if change.tick < bar.start),
                *(ChordChange(t, c) for t, c in zip(places, given[0], strict=True) if t < bar.end),
                *after,
                *(change for change in chords if change.tick > bar.end),
            ]
        )
    if chords == heard.chords:
        return opened
    demo = replace(opened.demo, heard=replace(heard, chords=chords, is_charted=True))
    return replace(opened, demo=_restruck(demo))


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


def _places(bar: Bar, count: int, resolution: int) -> list[int]:
    return [bar.start + place * resolution // QUARTER for place in places_in_bar(count, bar.meter)]


def _level(opened: OpenedDemo) -> Floats:
    """For a MIDI file, that which its notes would have."""
    if opened.measured:
        levels = opened.measured.spectra.levels
    else:
        song = opened.demo.performance
        levels = spectra_of_notes(timed_notes(song), song.seconds).levels
    level = np.sqrt(np.einsum("rb,rb->r", levels, levels))
    return np.asarray(np.minimum(level / (np.percentile(level, 99) + 1e-9), 1))
