"""The key of a demo, from its notes, its chords and where it comes to rest.

Evidence is counted as the log of how likely a key makes the average note. On that scale a key
and its relative usually lie about 0.1 apart, so the smaller clues decide between those two.
"""

from collections.abc import Callable, Iterable, Sequence
from math import fsum, log
from typing import NamedTuple

from generators.analysis.inference.chords import Triad
from generators.music.chords import Quality
from generators.music.performance import Bar, PlayedNote
from generators.music.pitch import Key, Mode

_KEYS = tuple(Key.of(tonic, mode) for mode in Mode for tonic in range(12))

# Of a hundred notes, about how many fall on each semitone above the tonic: most on the tonic
# triad, then on the rest of the pentatonic scale, then of the scale, then on borrowed notes.
_USE = {
    Mode.MAJOR: (20, 0.3, 13, 0.5, 17, 9, 1, 20, 0.5, 11, 1.2, 7),
    Mode.MINOR: (20, 1, 11, 17, 0.5, 11, 0.5, 20, 6, 2, 10, 2),
    Mode.MIXOLYDIAN: (20, 0.3, 13, 0.5, 17, 9, 1, 20, 0.5, 11, 7, 1.2),
    Mode.DORIAN: (20, 1, 11, 17, 0.5, 11, 0.5, 20, 2, 6, 10, 2),
}
_MODES = (Mode.DORIAN, Mode.MIXOLYDIAN)
_OUTWEIGHS, _NOTICED = 3, 0.02
"""A mode's own note is this many times as common as the usual one, and this share of all notes."""
_MODAL = -0.03
"""The modes are rarer than the major key with the same notes."""
_MODAL_WITHOUT_CHORDS = -0.12
"""It takes chords to hold a tonic against that key's pull: a tune alone is heard in the key."""
# How much a chord speaks for a key, by its root above the tonic and whether it is minor.
# A major dominant in a minor key needs a note from outside the scale, so it is no accident.
_SPEAKS = {
    Mode.MAJOR: {(0, False): 0.15, (7, False): 0.06, (5, False): 0.05, (2, True): 0.015},
    Mode.MINOR: {(0, True): 0.15, (7, False): 0.12, (5, True): 0.05, (7, True): 0.015},
    Mode.MIXOLYDIAN: {(0, False): 0.15, (10, False): 0.06, (5, False): 0.05},
    Mode.DORIAN: {(0, True): 0.15, (5, False): 0.06, (10, False): 0.05},
}
_VAMP_FROM, _VAMP = 0.4, 1.0
"""A chord that fills more of a song than this share is its home, whatever is played over it."""
_LAST_CHORD, _FIRST_CHORD = 0.02, 0.01
_FRAMED = 0.08
"""For a mode whose tonic chord both starts and ends the song, which is how a mode is set up."""

# A tune alone.
_FIRST_STRAIN, _FIRST_STRAINS_SAY = 8, 0.6
"""So many bars count for more than the whole tune, whose second strain often changes key."""
_STRAIN_ENDS_HOME, _TUNE_ENDS_HOME = 0.09, 0.05
_OPENS_ON_TRIAD = 0.1
_MAJOR_IS_COMMONER = 0.025

_SIGNED = 0.1
"""For a key signature that somebody chose. C major is what programs write unasked."""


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
    weights: Sequence[float], tune: Sequence[float], chords: Sequence[Held], signed: Key | None
) -> Key:
    """Find the key of a song with chords.

    `weights` are the ticks of each pitch class in all notes, and `tune` in the melody, which
    counts as much as the band. `signed` is the key that the file claims.
    """

    def evidence(key: Key) -> float:
        found = (_likelihood(weights, key) + _likelihood(tune if any(tune) else weights, key)) / 2
        return found + _chord_evidence(chords, key) if chords else found

    return _best(evidence, weights, signed, _MODAL)


def key_of_tune(
    melody: Sequence[PlayedNote], bars: Sequence[Bar], resolution: int, signed: Key | None
) -> Key:
    """Find the key of a melody alone. `bars` start with the first full one."""
    last_bar = bars[:_FIRST_STRAIN][-1]
    cadence = last_bar.start + last_bar.meter.strong_beats(resolution)[-1] + resolution // 4
    strain = [note for note in melody if note.start < last_bar.end] or melody
    opening = [note for note in strain if note.start < bars[0].end] or melody
    rest = [note for note in strain if note.start < cadence] or melody
    whole, first = weights_of(melody), weights_of(strain)

    def evidence(key: Key) -> float:
        triad = {name.pitch_class for name in key.scale[0:5:2]}
        return (
            _FIRST_STRAINS_SAY * _likelihood(first, key)
            + (1 - _FIRST_STRAINS_SAY) * _likelihood(whole, key)
            + _STRAIN_ENDS_HOME * (rest[-1].pitch % 12 == key.tonic.pitch_class)
            + _TUNE_ENDS_HOME * (melody[-1].pitch % 12 == key.tonic.pitch_class)
            + _OPENS_ON_TRIAD * sum(note.pitch % 12 in triad for note in opening) / len(opening)
            + _MAJOR_IS_COMMONER * (not key.mode.has_minor_third)
        )

    return _best(evidence, whole, signed, _MODAL_WITHOUT_CHORDS)


def _best(
    evidence: Callable[[Key], float], weights: Sequence[float], signed: Key | None, modal: float
) -> Key:
    """First the tonic and its third, with `modal` against the modes, and then the scale on it."""

    def in_all(key: Key) -> float:
        return evidence(key) + _SIGNED * _is_signed(key, signed) + modal * (key.mode in _MODES)

    keys = [key for key in _KEYS if key.mode not in _MODES or _has_its_note(key, weights)]
    home = max(keys, key=in_all)
    key = max((key for key in keys if _same_triad(key, home)), key=lambda key: key.mode in _MODES)
    if signed and signed.pitch_classes == key.pitch_classes:  # Gb or F#, as the file has it
        return key.transposed(signed.signature - key.signature)
    return key


def _has_its_note(key: Key, weights: Sequence[float]) -> bool:
    """Dorian's major sixth, or mixolydian's minor seventh, rather than the usual one."""
    own, usual = (9, 8) if key.mode is Mode.DORIAN else (10, 11)
    tonic = key.tonic.pitch_class
    rival = max(_OUTWEIGHS * weights[(tonic + usual) % 12], _NOTICED * fsum(weights))
    return weights[(tonic + own) % 12] > rival


def _is_signed(key: Key, signed: Key | None) -> bool:
    """Many programs call every signature major, so a major one stands for its relative too."""
    if signed is None or (signed.mode is Mode.MAJOR and signed.signature == 0):
        return False
    if signed.mode is Mode.MAJOR:
        return signed.pitch_classes == key.pitch_classes
    return _same_triad(signed, key)


def _same_triad(first: Key, second: Key) -> bool:
    same_third = first.mode.has_minor_third == second.mode.has_minor_third
    return same_third and first.tonic.pitch_class == second.tonic.pitch_class


def _likelihood(weights: Sequence[float], key: Key) -> float:
    use, tonic = _USE[key.mode], key.tonic.pitch_class
    return fsum(w * log(use[n - tonic]) for n, w in enumerate(weights)) / (fsum(weights) or 1)


def _chord_evidence(chords: Sequence[Held], key: Key) -> float:
    tonic = key.tonic.pitch_class
    degrees = [((t.root - tonic) % 12, 3 in t.quality.semitones) for t, _ in chords]
    speaks = _SPEAKS[key.mode]
    spoken = fsum(speaks.get(d, 0) * c.ticks for d, c in zip(degrees, chords, strict=True))
    own = Quality.MINOR if key.mode.has_minor_third else Quality.MAJOR
    opens = chords[0].triad == Triad(tonic, own)
    # A minor song may end on the major chord.
    closes = chords[-1].triad in (Triad(tonic, own), Triad(tonic, Quality.MAJOR))
    is_framed = opens and closes and key.mode in _MODES
    ends = _FIRST_CHORD * opens + _LAST_CHORD * closes + _FRAMED * is_framed
    total = sum(chord.ticks for chord in chords)
    at_home = sum(ticks for triad, ticks in chords if triad == Triad(tonic, own)) / total
    return spoken / total + _VAMP * max(at_home - _VAMP_FROM, 0) + ends
