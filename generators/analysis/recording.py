"""Analyzing a recording from what was measured in it, by the same inference as for MIDI."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import fsum
from statistics import median

from generators.analysis.analysis import Analysis, Sureness, analyze_with
from generators.analysis.corrections import Corrections, FirstBar
from generators.analysis.evidence.beats import NO_BASS, BeatEvidence, Evidence
from generators.analysis.evidence.spectra import Measurements, beats_from_spectra
from generators.analysis.evidence.tracks import TrackNotes
from generators.analysis.inference.groove import HeardGroove, groove_of, on_grid
from generators.analysis.inference.harmony import charted_harmony, heard_harmony
from generators.analysis.key.spectra import key_of_recording
from generators.analysis.tempo_map import FoundBeats
from generators.music.chart import Chart
from generators.music.chords import Chord, ChordChange, chord_at, without_repeats
from generators.music.meter import QUARTER
from generators.music.performance import Performance, PlayedNote, Track
from generators.music.pitch import Key

STAND_IN = "Recording"
"""The name of the track whose notes stand in for the sound."""

_SOFTEST, _HARD = 30, 100
_OFF_THE_GRID = 0.09
"""Quarters. An onset that is further from any place in the bar is a stray noise."""
_FAINT = 0.3
"""Of a hard onset. Ghost notes and echoes say little about the swing."""
_HIGHEST_SLASH = 48
_NOISE_EXPLAINED = 0.6
"""The share of a noisy sound that some chord explains."""


def analyze_recording(
    measured: Measurements, key: Key | None = None, chart: Chart | None = None
) -> tuple[Performance, Analysis]:
    """Infer the key, chords and groove. A key or a chart, if given, is taken on trust.

    The performance has the recording's tempo map, and one track that stands in for its sound: the
    chords, struck when and as hard as the recording strikes, and silent where it stops.
    """
    found = measured.beats
    timed = found.tempo_map(measured.title, measured.seconds)
    resolution, bars = timed.resolution, found.bars(timed)
    first_bar = timed.bar_at(found.ticks()[found.downbeats[0]])
    evidence = Evidence(
        resolution, bars, beats_from_spectra(measured, bars, resolution), is_from_sound=True
    )
    if chart:
        key_chance, (key, chords) = 1.0, charted_harmony(evidence, first_bar, key, chart)
    else:
        likely, key_chance = (key, 1.0) if key else key_of_recording(evidence.beats)
        key, chords = heard_harmony(replace(evidence, likely_key=likely), key)
        chords = _plain(chords, evidence.beats)
    strikes = list(_strikes(measured, timed, bars[-1].end))
    clear = tuple(n for n in strikes if n.velocity >= _velocity(_FAINT)) or tuple(strikes)
    groove = HeardGroove()
    if strikes:
        swung = groove_of(
            [TrackNotes(STAND_IN, 0, clear, clear)], (), bars, found.meter, resolution
        )
        held = tuple(_evened(strikes, swung, found, evidence.beats))
        groove = groove_of([TrackNotes(STAND_IN, 0, held, held)], (), bars, found.meter, resolution)
        groove = replace(groove, swing=swung.swing, swing_unit=swung.swing_unit)
        strikes = list(held)
    track = Track.of(STAND_IN, _voiced(strikes, chords, measured))
    chord_chance = 1.0 if chart else _explained(evidence.beats, chords)
    analysis = Analysis(
        resolution=resolution,
        key=key,
        tempo=_usual_tempo(found),
        meter=found.meter,
        bars=bars,
        chords=chords,
        melody=(),
        melody_name=None,
        groove=groove,
        notes=track.notes,
        first_bar=first_bar,
        is_charted=bool(chart),
        tuning=measured.tuning,
        found_beats=found.ticks(),
        sureness=Sureness(found.beat_chance, found.bar_chance, key_chance, chord_chance),
    )
    length = max(timed.length, bars[-1].end)
    return replace(timed, tracks=(track,), length=length, key=key, chords=chords), analysis


def analyze_played(
    performance: Performance, found: FoundBeats, corrections: Corrections
) -> Analysis:
    """Analyze notes that have been put on the tempo map of the beats that were found in them."""
    ticks = found.ticks(performance.resolution)
    first = FirstBar(performance.seconds_at(ticks[found.downbeats[0]]), is_seconds=True)
    is_regular = len(performance.meters) <= 2  # a pickup has a meter of its own
    said = replace(corrections, meter=found.meter if is_regular else None, first_bar=first)
    return replace(
        analyze_with(performance, said),
        tempo=_usual_tempo(found),
        ignores_click=False,
        sureness=Sureness(found.beat_chance, found.bar_chance),
        found_beats=ticks,
    )


def _usual_tempo(found: FoundBeats) -> float:
    """The median tempo in quarter notes a minute, over a few beats at a time."""
    reach = min(8, len(found.seconds) - 1)
    lengths = (b - a for a, b in zip(found.seconds, found.seconds[reach:], strict=False))
    return round(60 * reach / median(lengths) * found.ticks(4).step / 4, 1)


def _plain(chords: Sequence[ChordChange], beats: Sequence[BeatEvidence]) -> tuple[ChordChange, ...]:
    """An inversion stays only over a real bass note: a guitar's lowest string is often unheard."""
    basses = {beat.start: beat.bass for beat in beats}
    plain = (
        replace(change, chord=Chord(change.chord.root, change.chord.quality))
        if change.chord and basses.get(change.tick, NO_BASS) > _HIGHEST_SLASH
        else change
        for change in chords
    )
    return without_repeats(plain)


def _velocity(force: float) -> int:
    return round(_SOFTEST + (_HARD - _SOFTEST) * force)


def _strikes(measured: Measurements, timed: Performance, stop: int) -> Iterator[PlayedNote]:
    first = measured.beats.ticks().start
    for start, end, force in measured.strikes:
        tick, last = round(timed.tick_at(start)), min(round(timed.tick_at(end)), stop)
        if tick > first - timed.resolution // 8 and last > max(tick, first):
            yield PlayedNote(max(tick, first), last, 60, _velocity(force), 0)


def _evened(
    strikes: Sequence[PlayedNote],
    groove: HeardGroove,
    found: FoundBeats,
    beats: Sequence[BeatEvidence],
) -> list[PlayedNote]:
    """The strikes on their places in the bar, held for as long as the recording sounds."""
    ticks, resolution = found.ticks(), QUARTER
    even: list[PlayedNote] = []
    for strike in strikes:
        place = on_grid(strike.start - ticks.start, groove.swing, groove.swing_unit, resolution)
        start = ticks.start + place
        is_stray = abs(start - strike.start) > _OFF_THE_GRID * resolution
        if even and (is_stray or start <= even[-1].start):
            if strike.start - even[-1].end < resolution // 4:
                even[-1] = even[-1]._replace(end=max(even[-1].end, strike.end))
        elif start < ticks.stop:
            even.append(strike._replace(start=start, end=max(strike.end, start + 1)))
    # Bowed strings and pads may swell in with no onset at all.
    starts = [note.start for note in even]
    for beat in beats:
        index = bisect_right(starts, beat.end - 1)
        if any(beat.weights) and (not index or even[index - 1].end <= beat.start):
            even.append(PlayedNote(beat.start, beat.end, 60, _SOFTEST, 0))
    even.sort()
    joined = (a._replace(end=min(a.end, b.start)) for a, b in pairwise(even))
    return [*joined, *even[-1:]]


def _voiced(
    strikes: Sequence[PlayedNote], chords: Sequence[ChordChange], measured: Measurements
) -> Iterator[PlayedNote]:
    """Each strike on the notes of its chord that are loudest in the recording."""
    ticks = measured.beats.ticks()
    for strike in strikes:
        _, bass, loudest = measured.pitches[(strike.start - ticks.start) // ticks.step]
        chord = chord_at(chords, strike.start)
        fitting = [p for p in loudest if chord and p % 12 in chord.pitch_classes][:3]
        if chord and not fitting:
            fitting = [55 + (pitch - 55) % 12 for pitch in sorted(chord.pitch_classes)]
        for pitch in {*(fitting or loudest[:1]), *([bass] if bass else [])}:
            yield strike._replace(pitch=pitch)


def _explained(beats: Sequence[BeatEvidence], chords: Sequence[ChordChange]) -> float:
    """From 0 to 1: how much of what sounds belongs to the chords, beyond what chance would."""
    inside = fsum(
        beat.weights[pitch_class]
        for beat in beats
        if (chord := chord_at(chords, beat.start))
        for pitch_class in chord.pitch_classes
    )
    share = inside / (fsum(fsum(beat.weights) for beat in beats) or 1)
    return max(0.0, (share - _NOISE_EXPLAINED) / (1 - _NOISE_EXPLAINED))
