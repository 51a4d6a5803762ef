"""From a triad to the symbol on a chart: its spelling, its seventh or sixth, and its bass."""

from collections.abc import Sequence
from math import fsum

from generators.analysis.beats import NO_BASS, Beat
from generators.analysis.triads import Triad
from generators.music.chords import Chord, Quality
from generators.music.pitch import Key, NoteName

# What a triad becomes with one more note, by that note's semitones above the root.
_WITH = {
    Quality.MAJOR: {10: Quality.SEVEN, 11: Quality.MAJOR_SEVEN, 9: Quality.SIX},
    Quality.MINOR: {10: Quality.MINOR_SEVEN, 9: Quality.MINOR_SIX},
    Quality.DIMINISHED: {10: Quality.HALF_DIMINISHED, 9: Quality.DIMINISHED_SEVEN},
}
_BELONGS = 0.5
"""A further note is named if it sounds this much, beside the middle one of the triad's three."""
_MISSING = 0.1
"""A third that sounds less than this, beside the fourth, has been suspended."""
_HIGHEST_BASS = 57
"""Above this A the lowest note is only a matter of voicing."""


def chord_named(triad: Triad, beats: Sequence[Beat], key: Key) -> Chord:
    """The chord that a triad stands for over these beats."""
    weights = [fsum(beat.weights[(triad.root + n) % 12] for beat in beats) for n in range(12)]
    chord = Chord(_spelled(triad, key), _quality(triad.quality, weights)).readable()
    lowest = min(beat.bass for beat in beats)
    first = next((beat.bass for beat in beats if beat.bass != NO_BASS), NO_BASS)
    # A bass that walks or alternates through the root is no inversion.
    on_root = any(b.bass % 12 == triad.root and b.bass < lowest + 8 for b in beats)
    if first == lowest <= _HIGHEST_BASS and not on_root:
        for tone in chord.tones[1:]:
            if tone.pitch_class == lowest % 12:
                return Chord(chord.root, chord.quality, tone).readable()
    return chord


def _spelled(triad: Triad, key: Key) -> NoteName:
    """The root that puts the triad nearest to the key: in C, Db major but C# minor."""
    middle = key.signature + 2 - sum(triad.quality.fifths) / 3 + key.mode.has_minor_third / 2
    nearest = triad.root * 7 % 12
    return NoteName(nearest + 12 * round((middle - nearest) / 12))


def _quality(triad: Quality, weights: Sequence[float]) -> Quality:
    """`weights` are by semitones above the root."""
    enough = _BELONGS * sorted(weights[n] for n in triad.semitones)[1]
    if not enough or triad not in _WITH:
        return triad
    is_perfect = triad is not Quality.DIMINISHED
    if is_perfect and weights[5] >= enough and weights[3] + weights[4] < _MISSING * weights[5]:
        return Quality.SEVEN_SUS4 if weights[10] >= enough else Quality.SUS4
    added = max(_WITH[triad], key=weights.__getitem__)
    return _WITH[triad][added] if weights[added] >= enough else triad
