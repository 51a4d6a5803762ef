"""Evidence for the key of typed chords and notes.

A record that names no key is in the one that is found here, so these weights must never change.
"""

from collections.abc import Sequence
from math import fsum

from generators.analysis.key import likeliest
from generators.music.chart import Chart
from generators.music.chords import Chord
from generators.music.pitch import MOST_ACCIDENTALS, Key, Mode, NoteName
from generators.music.song import Melody

# Merits, for the whole of the chords or of the melody.
_IN_THE_SCALE = 12.0
_ON_THE_TONIC = 2.0
_COMES_HOME = 1.0
_STARTS_AT_HOME = 1.2
_ENDS_AT_HOME = 0.6
_HAS_A_DOMINANT = 0.5
_DOMINANT_SEVENTH = 0.5
_ON_THE_TONIC_CHORD = 2.5
_ENDS_ON_THE_TONIC = 1.0
_UNUSUAL = {Mode.MAJOR: 0.0, Mode.MINOR: -0.15, Mode.MIXOLYDIAN: -0.9, Mode.DORIAN: -1.0}
"""A mode has to be plain from the chords, or the major or minor key of its notes is likelier."""
_SPELLED_ALIKE = 0.05
_FIFTH = 7


def key_of(charts: Sequence[Chart], melodies: Sequence[Melody]) -> Key | None:
    """Find the likeliest key for all of these together. None if they hold no note at all."""
    loops = [found for chart in charts if (found := _timed_chords(chart))]
    tunes = [melody for melody in melodies if melody.notes]
    names = {chord.root for loop in loops for chord, _ in loop}
    names |= {note.pitch.name for tune in tunes for note in tune.notes}

    def merit(key: Key) -> float:
        merits = [_chords_merit(key, loop) for loop in loops]
        merits += [_melody_merit(key, tune) for tune in tunes]
        spelling = _SPELLED_ALIKE * len(names.intersection(key.scale)) - abs(key.signature) / 1000
        return fsum(merits) / len(merits) + _UNUSUAL[key.mode] + spelling

    signatures = range(-MOST_ACCIDENTALS, MOST_ACCIDENTALS + 1)
    keys = (Key(NoteName(sharps + mode.value), mode) for mode in Mode for sharps in signatures)
    return likeliest({key: merit(key) for key in keys}).key if names else None


def _timed_chords(chart: Chart) -> list[tuple[Chord, float]]:
    """Each chord with its share of the chart's time."""
    timed = [(chord, 1 / len(bar)) for bar in chart for chord in bar if chord]
    total = fsum(bars for _, bars in timed)
    return [(chord, bars / total) for chord, bars in timed]


def _chords_merit(key: Key, timed: Sequence[tuple[Chord, float]]) -> float:
    def is_tonic(chord: Chord) -> bool:
        other_third = "3" if key.mode.has_minor_third else "b3"
        return key.semitones_to(chord.root) == 0 and other_third not in chord.quality.degrees

    def is_dominant(chord: Chord) -> bool:
        return key.semitones_to(chord.root) == _FIFTH and "3" in chord.quality.degrees

    def fit(chord: Chord) -> float:
        if is_dominant(chord) and key.mode is Mode.MINOR:
            return 1
        sevenths = {(chord.root.pitch_class - 2) % 12} if is_blues else set()
        return 1 - len(chord.pitch_classes - key.pitch_classes - sevenths) / 3

    chords = [chord for chord, _ in timed]
    is_blues = all({"3", "b7"} <= set(chord.quality.degrees) for chord in chords)
    dominants = list(filter(is_dominant, chords))
    return (
        fsum(share * (_IN_THE_SCALE * fit(c) + _ON_THE_TONIC * is_tonic(c)) for c, share in timed)
        + _COMES_HOME * any(map(is_tonic, chords))
        + _STARTS_AT_HOME * is_tonic(chords[0])
        + _ENDS_AT_HOME * is_tonic(chords[-1])
        + (_HAS_A_DOMINANT if dominants else 0)
        + _DOMINANT_SEVENTH * any("b7" in chord.quality.degrees for chord in dominants)
    )


def _melody_merit(key: Key, melody: Melody) -> float:
    triad = {name.pitch_class for name in key.scale[0:5:2]}
    leading = {(key.tonic.pitch_class - 1) % 12} if key.mode is Mode.MINOR else set()
    total = sum(note.length for note in melody.notes)

    def share(pitch_classes: set[int] | frozenset[int]) -> float:
        return sum(n.length for n in melody.notes if n.pitch.midi % 12 in pitch_classes) / total

    return (
        _IN_THE_SCALE * (share(key.pitch_classes) + share(leading) / 2)
        + _ON_THE_TONIC_CHORD * share(triad)
        + _ON_THE_TONIC * share({key.tonic.pitch_class}) / 2
        + _ENDS_ON_THE_TONIC * (melody.notes[-1].pitch.midi % 12 == key.tonic.pitch_class)
    )
