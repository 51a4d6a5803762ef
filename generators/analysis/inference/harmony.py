"""A demo's key and chords: heard in the band, proposed for a bare melody, or taken from a chart."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import cycle, groupby, pairwise
from math import fsum

from generators.analysis.evidence.beats import BeatEvidence, Evidence, Triad
from generators.analysis.inference.chords import TriadSpan, chord_named, triads_of
from generators.analysis.inference.proposal import proposed_chords
from generators.analysis.inference.scales import home_scale, is_near, scales_by_bar
from generators.analysis.key.notes import HeldTriad, key_of_song, key_of_tune
from generators.music.chart import Chart, places_in_bar
from generators.music.chords import ChordChange, chord_at, without_repeats
from generators.music.meter import QUARTER
from generators.music.performance import PlayedNote
from generators.music.pitch import Key
from generators.music.qualities import Quality

Harmony = tuple[Key, tuple[ChordChange, ...]]
"""The key, and the chords from tick 0. A chord is None where the demo rests."""


def heard_harmony(evidence: Evidence, key: Key | None = None) -> Harmony:
    """Infer the key, unless it is given, and the chords that an accompaniment plays."""
    scales = scales_by_bar(evidence.beats)
    home = home_scale(scales)
    at_home = [is_near(scale, home) for scale in scales]
    if key:
        scales = [key.signature * 7 % 12 if scale == home else scale for scale in scales]
    stretches = triads_of(
        evidence.beats,
        scales,
        has_bassist=evidence.has_bassist,
        is_from_sound=evidence.is_from_sound,
    )
    key = key or evidence.likely_key or _home_key(evidence, stretches, at_home)
    changes = []
    for stretch_beats, triad in stretches:
        for bar, group in groupby(stretch_beats, key=lambda beat: beat.bar):
            part = list(group)
            local = key if at_home[bar] else Key.of(scales[bar])
            chord = triad and chord_named(triad, part, local, suspends=not evidence.is_from_sound)
            changes.append(ChordChange(part[0].start, chord))
    return key, _tidied(changes)


def proposed_harmony(
    evidence: Evidence, first_bar: int, melody: Sequence[PlayedNote], key: Key | None = None
) -> Harmony:
    """Infer a bare melody's key, unless it is given, and propose chords from the bar `first_bar`.

    A passage in another key is harmonised as a tune of its own.
    """
    resolution = evidence.resolution
    scales = scales_by_bar(evidence.beats)[first_bar:]
    home = home_scale(scales)
    scales = [home if is_near(scale, home) else scale for scale in scales]
    passages = []
    for scale, run in groupby(range(len(scales)), key=scales.__getitem__):
        bars = [evidence.bars[first_bar + index] for index in run]
        first = bisect_right(melody, bars[0].start, key=lambda note: note.end)
        stop = bisect_left(melody, bars[-1].end, key=lambda note: note.start)
        passages.append((scale, bars, melody[first:stop] or melody))
    if not key:
        bars = [bar for scale, bars, _ in passages if scale == home for bar in bars]
        tune = [note for scale, _, notes in passages if scale == home for note in notes]
        key = key_of_tune(tune, bars, resolution, evidence.signature)
    changes = []
    for scale, bars, notes in passages:
        local = key if scale == home else key_of_tune(notes, bars, resolution, None)
        changes += proposed_chords(notes, local, bars, resolution)
    return key, _with_rests(changes, evidence)


def charted_harmony(evidence: Evidence, first_bar: int, key: Key | None, chart: Chart) -> Harmony:
    """Lay a chart round and round from the bar `first_bar`, and infer the key if none is given."""
    changes = []
    for bar, chords in zip(evidence.bars[first_bar:], cycle(chart)):
        for place, chord in zip(places_in_bar(len(chords), bar.meter), chords, strict=True):
            if (tick := bar.start + place * evidence.resolution // QUARTER) < bar.end:
                changes.append(ChordChange(tick, chord))
    weights, tune = _lengths(evidence.beats)
    has_pitches = any(weights)
    if not key:
        held = []
        for change, after in pairwise((*changes, ChordChange(evidence.bars[-1].end, None))):
            if (chord := change.chord) and (ticks := after.tick - change.tick):
                quality = Quality.MINOR if chord.quality.has_minor_third else Quality.MAJOR
                held.append(HeldTriad(Triad(chord.root.pitch_class, quality), ticks))
                for pitch_class in chord.pitch_classes:
                    weights[pitch_class] += ticks
        key = key_of_song(weights, tune, held, evidence.signature, _last_note(evidence.beats))
    return key, _with_rests(changes, evidence) if has_pitches else _tidied(changes)


def _home_key(evidence: Evidence, stretches: Sequence[TriadSpan], at_home: Sequence[bool]) -> Key:
    """Bars in another key are left out, or they would pull towards one between the two."""
    chords = [
        HeldTriad(triad, beats[-1].end - beats[0].start)
        for beats, triad in stretches
        if triad and at_home[beats[0].bar]
    ]
    beats = [beat for beat in evidence.beats if at_home[beat.bar]]
    return key_of_song(*_lengths(beats), chords, evidence.signature, _last_note(beats))


def _last_note(beats: Sequence[BeatEvidence]) -> int | None:
    """The pitch class of the longest note in the melody's last beat."""
    return next((b.tune.index(max(b.tune)) for b in reversed(beats) if any(b.tune)), None)


def _lengths(beats: Sequence[BeatEvidence]) -> tuple[list[float], list[float]]:
    """For how long each pitch class sounds in all, and in the melody."""
    return (
        [fsum(beat.lengths[n] for beat in beats) for n in range(12)],
        [fsum(beat.tune[n] for beat in beats) for n in range(12)],
    )


def _with_rests(changes: Sequence[ChordChange], evidence: Evidence) -> tuple[ChordChange, ...]:
    """No chord in a bar in which nothing sounds."""
    sounding = {beat.bar for beat in evidence.beats if any(beat.weights)}
    starts = [bar.start for bar in evidence.bars]
    return _tidied(
        ChordChange(
            tick, chord_at(changes, tick) if bisect_right(starts, tick) - 1 in sounding else None
        )
        for tick in sorted({*starts, *(change.tick for change in changes)})
    )


def _tidied(changes: Iterable[ChordChange]) -> tuple[ChordChange, ...]:
    """One change at tick 0, and after it only those that change something."""
    by_tick = {0: None} | {change.tick: change.chord for change in changes}
    return without_repeats(ChordChange(*item) for item in by_tick.items())
