"""Analyzing a performance: its bars, key, chords, melody and groove."""

from dataclasses import dataclass
from statistics import median_low
from typing import NamedTuple

from generators.analysis.corrections import Corrections, FirstBar
from generators.analysis.evidence.beats import Evidence
from generators.analysis.evidence.notes import beats_from_notes
from generators.analysis.evidence.tracks import track_notes
from generators.analysis.inference.bars import (
    first_full_bar,
    has_pickup,
    main_meter,
    real_bars,
    tick_of,
)
from generators.analysis.inference.click import ignores_click
from generators.analysis.inference.groove import HeardGroove, groove_of
from generators.analysis.inference.harmony import charted_harmony, heard_harmony, proposed_harmony
from generators.analysis.inference.melody import is_bare, melody_of
from generators.music.chart import Chart
from generators.music.chords import ChordChange
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.performance import Bar, Performance, PlayedNote
from generators.music.pitch import Key

_TEMPO_SAMPLES = 200
_MOST_QUARTERS = 54_000
"""Three hours at the fastest tempo."""


class Sureness(NamedTuple):
    """How far each finding can be trusted, from 0 to 1. What the user gave is 1."""

    beats: float
    bars: float
    key: float | None = None
    chords: float | None = None
    """The last two are None where they were read from notes, and not from sound."""


@dataclass(frozen=True)
class Analysis:
    """Every tick is the performance's own."""

    resolution: int
    key: Key
    """It may be dorian or mixolydian. With only drums it is a mere default."""
    tempo: float
    """The usual one, where it changes."""
    meter: Meter
    """The one that holds longest."""
    bars: tuple[Bar, ...]
    """From tick 0 to the last note. A pickup is a first bar shorter than its meter."""
    chords: tuple[ChordChange, ...]
    """The first is at tick 0. The chord is None where the demo rests."""
    melody: tuple[PlayedNote, ...]
    """One line, in order and without overlaps. It may be empty."""
    melody_name: str | None
    groove: HeardGroove
    notes: tuple[PlayedNote, ...]
    """The pitched notes as they sound, pedal included, in order. Empty if there are only drums."""
    first_bar: int = 0
    """The index of the bar in which a chart starts: after any silence, count-in and pickup."""
    is_proposed: bool = False
    """Whether the chords are our proposal for a bare melody."""
    is_charted: bool = False
    """Whether the chords are the user's."""
    ignores_click: bool = False
    """Whether the notes do not keep to the file's tempo, so that its bars mean nothing."""
    tuning: float = 0.0
    """Cents from A = 440."""
    sureness: Sureness | None = None
    found_beats: range = range(0)
    """These two are only for a demo with no click: the ticks of the music's beats."""

    @property
    def bar_one(self) -> int:
        """The index of the bar numbered 1: a file's first whole bar, or else the music's."""
        return self.first_bar if self.sureness else int(has_pickup(self.bars, self.resolution))


def analyze(
    performance: Performance,
    *,
    key: Key | None = None,
    chart: Chart | None = None,
    melody_track: str | None = None,
    meter: Meter | None = None,
    first_bar: FirstBar | None = None,
    keeps_click: bool = False,
) -> Analysis:
    """Infer a demo's bars, melody, key, chords and groove from its notes.

    Whatever of those is given is taken on trust.
    """
    tracks = track_notes(performance)
    if not tracks:
        raise CompanionError("There are no notes in this file. Is it the right one?")
    resolution = performance.resolution
    if performance.length > _MOST_QUARTERS * resolution:
        raise CompanionError(f"This file has over {_MOST_QUARTERS:,} beats. Save a part of it.")
    bare = is_bare(tracks, resolution)
    is_free = not keeps_click and ignores_click(tracks, resolution)
    start = first_bar and tick_of(first_bar, performance, meter)
    if is_free and len(performance.meters) == 1:  # accents that fall anywhere say nothing
        bars = real_bars(
            performance,
            tracks,
            bare=bare,
            meter=meter or performance.meters[0].meter,
            first_bar=start or 0,
        )
    else:
        bars = real_bars(performance, tracks, bare=bare, meter=meter, first_bar=start)
    if start is not None and start > bars[-1].start:
        raise CompanionError("‹first-bar› lies past the last note. Give an earlier beat or time.")
    notes = tuple(sorted(n for track in tracks if track.is_pitched for n in track.sounding))
    first_note = notes[0].start if notes else min(track.notes[0].start for track in tracks)
    if start is None:
        opening = first_full_bar(bars, first_note, resolution)
    else:
        opening = [bar.start for bar in bars].index(start)
    melody = melody_of(tracks, resolution, melody_track, bare=bare, lyrics=performance.lyrics)
    is_proposed = bare and not chart
    # A melody that is all there is counts in full, as a band's notes do.
    beats = beats_from_notes(bars, resolution, notes, () if is_proposed else melody.notes)
    has_bassist = any(track.is_bass for track in tracks)
    evidence = Evidence(resolution, bars, beats, performance.key, has_bassist)
    if chart:
        key, chords = charted_harmony(evidence, opening, key, chart)
    elif bare:
        key, chords = proposed_harmony(evidence, opening, melody.notes, key)
    else:
        key, chords = heard_harmony(evidence, key)
    meter = main_meter(bars)
    return Analysis(
        resolution=resolution,
        key=key,
        tempo=_usual_tempo(performance, range(first_note, bars[-1].end)),
        meter=meter,
        bars=bars,
        chords=chords,
        melody=melody.notes,
        melody_name=melody.name,
        groove=groove_of(tracks, melody.notes, bars, meter, resolution),
        notes=notes,
        first_bar=opening,
        is_proposed=is_proposed,
        is_charted=bool(chart),
        ignores_click=is_free,
    )


def analyze_with(
    performance: Performance, corrections: Corrections, *, keeps_click: bool = False
) -> Analysis:
    """Analyze a demo as `analyze` does, with a user's corrections."""
    return analyze(
        performance,
        key=corrections.key,
        chart=corrections.chart,
        melody_track=corrections.melody_track,
        meter=corrections.meter,
        first_bar=corrections.first_bar,
        keeps_click=keeps_click,
    )


def _usual_tempo(performance: Performance, music: range) -> float:
    """The median over the music, which a count-in, a fermata or a slow ending does not move."""
    ticks = music[:: max(len(music) // _TEMPO_SAMPLES, 1)]
    return round(median_low(performance.tempo_at(tick).bpm for tick in ticks), 2)
