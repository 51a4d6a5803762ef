"""The key of a demo, from its notes, its chords and where it comes to rest.

Evidence is counted as the log of how likely a key makes the average note. On that scale a key
and its relative usually lie about 0.1 apart, so the smaller clues decide between those two.
"""

from collections.abc import Callable, Iterable, Sequence
from math import log
from typing import NamedTuple

from generators.listen.triads import Triad
from generators.performance import Bar, PlayedNote
from generators.pitch import Key, Mode

_KEYS = tuple(Key.of(tonic, mode) for mode in (Mode.MAJOR, Mode.MINOR) for tonic in range(12))

# Of a hundred notes, about how many fall on each semitone above the tonic: most on the tonic
# triad, then on the rest of the pentatonic scale, then of the scale, then on borrowed notes.
_USE = {
    Mode.MAJOR: (20, 0.3, 13, 0.5, 17, 9, 1, 20, 0.5, 11, 1.2, 7),
    Mode.MINOR: (21, 0.5, 11, 16, 0.5, 11, 0.5, 20, 6, 2, 10, 2),
}
# How much a chord speaks for a key, by its root above the tonic and whether it is minor.
# A major dominant in a minor key needs a note from outside the scale, so it is no accident.
_SPEAKS = {
    Mode.MAJOR: {(0, False): 0.3, (7, False): 0.12, (5, False): 0.1, (2, True): 0.03},
    Mode.MINOR: {(0, True): 0.3, (7, False): 0.25, (5, True): 0.1, (7, True): 0.03},
}
_LAST_CHORD, _FIRST_CHORD, _LAST_NOTE_OVER_CHORDS = 0.035, 0.015, 0.015

# A tune alone.
_FIRST_STRAIN = 8
"""Bars. They count as much as the whole tune, whose second strain often visits another key."""
_RESTS_ON_TONIC = 0.08  # at the end of the first strain, and again at the very end
_OPENS_ON_TRIAD = 0.1
_MAJOR_IS_COMMONER = 0.025

_SIGNED = 0.1
"""For a key signature that somebody chose. C major is what programs write unasked."""
_MODAL = 4
"""A mode's own note has to be this many times as common as the one that it stands in for,"""
_MODAL_SHARE = 0.02
"""and be at least this share of all notes."""


class Held(NamedTuple):
    triad: Triad
    ticks: int


def weights_of(notes: Iterable[PlayedNote]) -> list[float]:
    """For how long each pitch class sounds."""
    weights = [0.0] * 12
    for note in notes:
        weights[note.pitch % 12] += note.end - note.start
    return weights


def key_of_song(
    weights: Sequence[float], chords: Sequence[Held], last_note: int | None, signed: Key | None
) -> Key:
    """`last_note` is the melody's, and `signed` is the key that the file claims."""

    def evidence(key: Key) -> float:
        ends_home = last_note is not None and last_note % 12 == key.tonic.pitch_class
        found = _likelihood(weights, key) + _LAST_NOTE_OVER_CHORDS * ends_home
        return found + _chord_evidence(chords, key) if chords else found

    return _best(evidence, weights, signed)


def key_of_tune(
    melody: Sequence[PlayedNote], bars: Sequence[Bar], resolution: int, signed: Key | None
) -> Key:
    """`bars` start with the first full one."""
    last_bar = bars[:_FIRST_STRAIN][-1]
    cadence = last_bar.start + last_bar.meter.strong_beats(resolution)[-1] + resolution // 4
    strain = [note for note in melody if note.start < last_bar.end] or melody
    opening = [note for note in strain if note.start < bars[0].end] or melody
    rests = [[note for note in strain if note.start < cadence] or melody, melody]
    whole, first = weights_of(melody), weights_of(strain)

    def evidence(key: Key) -> float:
        triad = {name.pitch_class for name in key.scale[0:5:2]}
        return (
            (_likelihood(whole, key) + _likelihood(first, key)) / 2
            + _RESTS_ON_TONIC * sum(n[-1].pitch % 12 == key.tonic.pitch_class for n in rests)
            + _OPENS_ON_TRIAD * sum(note.pitch % 12 in triad for note in opening) / len(opening)
            + _MAJOR_IS_COMMONER * (key.mode is Mode.MAJOR)
        )

    return _best(evidence, whole, signed)


def _best(evidence: Callable[[Key], float], weights: Sequence[float], signed: Key | None) -> Key:
    key = max(_KEYS, key=lambda key: evidence(key) + _SIGNED * _is_signed(key, signed))
    key = _in_its_mode(key, weights)
    if signed and signed.pitch_classes == key.pitch_classes:  # Gb or F#, as the file has it
        return key.transposed(signed.signature - key.signature)
    return key


def _is_signed(key: Key, signed: Key | None) -> bool:
    """Many programs call every signature major, so a major one stands for its relative too."""
    if signed is None or (signed.mode is Mode.MAJOR and signed.signature == 0):
        return False
    if signed.mode is Mode.MAJOR:
        return signed.pitch_classes == key.pitch_classes
    same_third = signed.mode.has_minor_third == key.mode.has_minor_third
    return same_third and signed.tonic.pitch_class == key.tonic.pitch_class


def _in_its_mode(key: Key, weights: Sequence[float]) -> Key:
    """Minor with a major sixth is dorian, and major with a minor seventh mixolydian."""
    tonic = key.tonic.pitch_class
    mode, own, usual = (Mode.DORIAN, 9, 8) if key.mode is Mode.MINOR else (Mode.MIXOLYDIAN, 10, 11)
    least = max(_MODAL * weights[(tonic + usual) % 12], _MODAL_SHARE * sum(weights))
    return Key.of(tonic, mode) if weights[(tonic + own) % 12] > least else key


def _likelihood(weights: Sequence[float], key: Key) -> float:
    use, tonic = _USE[key.mode], key.tonic.pitch_class
    return sum(w * log(use[n - tonic]) for n, w in enumerate(weights)) / (sum(weights) or 1)


def _chord_evidence(chords: Sequence[Held], key: Key) -> float:
    tonic = key.tonic.pitch_class
    degrees = [((t.root - tonic) % 12, 3 in t.quality.semitones) for t, _ in chords]
    speaks = _SPEAKS[key.mode]
    spoken = sum(speaks.get(d, 0) * c.ticks for d, c in zip(degrees, chords, strict=True))
    return (
        spoken / sum(chord.ticks for chord in chords)
        + _FIRST_CHORD * (degrees[0] == (0, key.mode.has_minor_third))
        + _LAST_CHORD * (degrees[-1][0] == 0)  # a minor song may end on the major chord
    )
