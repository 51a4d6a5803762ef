"""A demo's bars with their chords and loudness, to draw."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from companion.demos.opening import OpenedDemo
from generators.analysis.evidence.beats import beats_of
from generators.analysis.report import bar_text
from generators.analysis.sound.notes import spectra_of_notes, timed_notes
from generators.analysis.sound.spectra import ONSET_RATE, Floats
from generators.music.chords import NO_CHORD, chord_at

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
                bar_text(bar, heard),
                tuple(peaks.tolist()),
            )
        )
    return shown


def _level(opened: OpenedDemo) -> Floats:
    """For a MIDI file, that which its notes would have."""
    if opened.measured:
        levels = opened.measured.spectra.levels
    else:
        song = opened.demo.performance
        levels = spectra_of_notes(timed_notes(song), song.seconds).levels
    level = np.sqrt(np.einsum("rb,rb->r", levels, levels))
    return np.asarray(np.minimum(level / (np.percentile(level, 99) + 1e-9), 1))
