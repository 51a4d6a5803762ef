"""All that we hear in a demo."""

from dataclasses import dataclass
from statistics import median_low

from generators.analysis import harmony
from generators.analysis.bars import first_full_bar, main_meter, real_bars
from generators.analysis.groove import Groove, groove_of
from generators.analysis.melody import is_bare, melody_of
from generators.analysis.players import players_of
from generators.music.chart import Chart
from generators.music.chords import ChordChange
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.performance import Bar, Performance, PlayedNote
from generators.music.pitch import Key

_TEMPO_SAMPLES = 200
_MOST_QUARTERS = 54_000
"""Three hours at the fastest tempo."""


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
    groove: Groove
    notes: tuple[PlayedNote, ...]
    """The pitched notes as they sound, pedal included, in order. Empty if there are only drums."""
    first_bar: int = 0
    """The index of the bar in which a chart starts: after any silence, count-in and pickup."""
    is_proposed: bool = False
    """Whether the chords are our proposal for a bare melody."""


def analyze(
    performance: Performance,
    *,
    key: Key | None = None,
    chart: Chart | None = None,
    melody_track: str | None = None,
) -> Analysis:
    """Listen to a demo. A key, a chart or the melody's track, if given, is taken on trust."""
    players = players_of(performance)
    if not players:
        raise CompanionError("There are no notes in this file. Is it the right one?")
    resolution = performance.resolution
    if performance.length > _MOST_QUARTERS * resolution:
        raise CompanionError(f"This file has over {_MOST_QUARTERS:,} beats. Save a part of it.")
    bare = is_bare(players, resolution)
    bars = real_bars(performance, players, bare=bare)
    notes = tuple(sorted(n for player in players if player.is_pitched for n in player.sounding))
    first_note = notes[0].start if notes else min(player.notes[0].start for player in players)
    first_bar = first_full_bar(bars, first_note, resolution)
    melody = melody_of(players, resolution, melody_track, bare=bare)
    demo = harmony.Demo(resolution, bars, first_bar, notes, melody.notes, performance.key)
    if chart:
        key, chords = harmony.charted(demo, key, chart)
    elif bare:
        key, chords = harmony.proposed(demo, key)
    else:
        key, chords = harmony.heard(demo, key, has_bassist=any(p.is_bass for p in players))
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
        groove=groove_of(players, melody.notes, bars, meter, resolution),
        notes=notes,
        first_bar=first_bar,
        is_proposed=bare and not chart,
    )


def _usual_tempo(performance: Performance, music: range) -> float:
    """The median over the music, which a count-in, a fermata or a slow ending does not move."""
    ticks = music[:: max(len(music) // _TEMPO_SAMPLES, 1)]
    return round(median_low(performance.tempo_at(tick).bpm for tick in ticks), 2)
