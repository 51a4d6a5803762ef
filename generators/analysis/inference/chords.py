"""The chords that a band plays: the run of triads that best explains it, and their full names.

Each bar is cut into stretches of whole beats, and each stretch is judged as a whole, so that a
broken chord counts like a struck one. A Viterbi search picks the cuts and the triads together.
"""

from array import array
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from math import fsum, sqrt
from typing import NamedTuple

from generators.analysis.evidence.beats import NO_BASS, BeatEvidence, Triad
from generators.analysis.inference.scales import MAJOR_SCALE
from generators.music.chords import Chord
from generators.music.pitch import Key, NoteName
from generators.music.qualities import Quality


class TriadSpan(NamedTuple):
    beats: Sequence[BeatEvidence]
    triad: Triad | None
    """None where nothing sounds."""


_QUALITIES = (Quality.MAJOR, Quality.MINOR, Quality.DIMINISHED, Quality.AUGMENTED)
_TRIADS = tuple(Triad(root, quality) for quality in _QUALITIES for root in range(12))

# What a note is worth to a triad, where one of its own three is worth 1.
_SEVENTH = 0.4
_ADDED = 0.1  # a ninth, or a suspended fourth
_WRONG_THIRD = -0.5

_COMPLETE = 0.15
"""For each of the triad's notes that is really there."""
_THERE = 0.1
"""The share of a stretch's sound from which a note is fully there."""
_ROOT_IN_BASS, _THIRD_IN_BASS, _FIFTH_IN_BASS = 0.3, 0.15, 0.1
_BASSISTS_ROOT = 0.45
"""A bass player is there to give the root, so that the others can leave it out."""
_BASS, _TREBLE = 49, 67
"""The lowest note counts fully as a bass up to the first pitch, and not at all from the second."""
_OUT_OF_KEY = 0.06
_UNUSUAL = 0.2  # diminished and augmented
# All of the above is for each beat. A change has to gain this much in all to be believed.
_CHANGE_AT_BAR_LINE, _CHANGE_ON_STRONG_BEAT, _CHANGE_ON_WEAK_BEAT = 0.05, 0.15, 0.4
_CHANGE_IN_SOUND = 0.28
"""On a weak beat of a recording, which may really be a strong one."""
_LONGEST_STRETCH = 4
"""Beats. A chord may last longer: it is then judged piece by piece."""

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


def triads_of(
    beats: Sequence[BeatEvidence],
    scales: Sequence[int],
    *,
    has_bassist: bool,
    is_from_sound: bool = False,
) -> list[TriadSpan]:
    """Cut the beats into stretches of one triad each. `scales` has each bar's major scale.

    A silent bar is a rest; a shorter silence is not.
    """
    bars = [list(bar) for _, bar in groupby(beats, key=lambda beat: beat.bar)]
    stretches = []
    weak = _CHANGE_IN_SOUND if is_from_sound else _CHANGE_ON_WEAK_BEAT
    for sounds, run in groupby(bars, key=lambda bar: any(any(beat.weights) for beat in bar)):
        passage = [beat for bar in run for beat in bar]
        stretches += (
            _search(passage, scales, has_bassist, weak) if sounds else [TriadSpan(passage, None)]
        )
    return stretches


def _search(
    beats: Sequence[BeatEvidence], scales: Sequence[int], has_bassist: bool, weak: float
) -> list[TriadSpan]:
    # For each triad: the best score of all before this beat line, and where that triad began.
    best = [(0.0, 0)] * len(_TRIADS)
    # The same for every line, packed, since an hour has thousands of them.
    arrivals, beginnings = [array("d", [0] * len(_TRIADS))], [array("I", [0] * len(_TRIADS))]
    departures = []
    leaders = []
    for stop in range(1, len(beats) + 1):
        beat, scores = beats[stop - 1], arrivals[-1]
        changed = max(scores) - _change_cost(beats, stop - 1, weak)
        leaders.append((scores.index(max(scores)), changed))
        departures.append(array("d", [max(score, changed) for score in scores]))
        best = [(float("-inf"), 0)] * len(_TRIADS)
        for start in range(stop - 1, max(stop - _LONGEST_STRETCH, 0) - 1, -1):
            if beats[start].bar != beat.bar:
                break
            fits = _fits(beats[start:stop], scales[beat.bar], has_bassist)
            best = [
                old if old[0] >= before + fit else (before + fit, start)
                for old, before, fit in zip(best, departures[start], fits, strict=True)
            ]
        arrivals.append(array("d", [score for score, _ in best]))
        beginnings.append(array("I", [start for _, start in best]))
    stop, index = len(beats), best.index(max(best))
    found: list[Triad] = []
    while stop:
        start = beginnings[stop][index]
        found += [_TRIADS[index]] * (stop - start)
        leader, changed = leaders[start]
        stop, index = start, leader if changed > arrivals[start][index] else index
    runs = groupby(zip(beats, reversed(found), strict=True), key=lambda pair: pair[1])
    return [TriadSpan([beat for beat, _ in run], triad) for triad, run in runs]


def _change_cost(beats: Sequence[BeatEvidence], index: int, weak: float) -> float:
    if beats[index].bar != beats[index - 1].bar:
        return _CHANGE_AT_BAR_LINE
    return _CHANGE_ON_STRONG_BEAT if beats[index].is_strong else weak


def _fits(beats: Sequence[BeatEvidence], scale: int, has_bassist: bool) -> list[float]:
    """How well each triad explains a stretch."""
    # By the square root, since a note that is doubled or repeated is not twice as much there.
    weights = [sqrt(fsum(column)) for column in zip(*(b.weights for b in beats), strict=True)]
    total = fsum(weights)
    if not total:
        return [0.0] * len(_TRIADS)
    rows = [_expected(scale)]
    for pitch, weight in enumerate(weights):
        if share := weight / total:
            there = _COMPLETE * min(share / _THERE, 1)
            rows.append([share * w + there * (w == 1) for w in _worth(pitch)])
    bass = next((beat.bass for beat in beats if beat.bass != NO_BASS), NO_BASS)
    if bass != NO_BASS:
        depth = min(max((_TREBLE - bass) / (_TREBLE - _BASS), 0), 1)
        rows.append([depth * w for w in _in_bass(bass % 12, has_bassist)])
    count = len(beats)
    return [count * fsum(column) for column in zip(*rows, strict=True)]


@cache
def _worth(pitch_class: int) -> tuple[float, ...]:
    def worth(triad: Triad) -> float:
        above = (pitch_class - triad.root) % 12
        if above in triad.quality.semitones:
            return 1
        if above in (3, 4):
            return _WRONG_THIRD
        if above == 10 or (above == 11 and triad.quality is Quality.MAJOR):
            return _SEVENTH
        return _ADDED if above in (2, 5) else 0

    return tuple(map(worth, _TRIADS))


@cache
def _in_bass(pitch_class: int, has_bassist: bool) -> tuple[float, ...]:
    bonuses = (_BASSISTS_ROOT if has_bassist else _ROOT_IN_BASS, _THIRD_IN_BASS, _FIFTH_IN_BASS)
    return tuple(
        dict(zip(quality.semitones, bonuses, strict=True)).get((pitch_class - root) % 12, 0)
        for root, quality in _TRIADS
    )


@cache
def _expected(scale: int) -> list[float]:
    """Where the notes leave it open, as under a bare fifth, the key decides."""
    return [
        -_OUT_OF_KEY * any((root + n - scale) % 12 not in MAJOR_SCALE for n in quality.semitones)
        - _UNUSUAL * (quality not in (Quality.MAJOR, Quality.MINOR))
        for root, quality in _TRIADS
    ]


def chord_named(
    triad: Triad, beats: Sequence[BeatEvidence], key: Key, *, suspends: bool = True
) -> Chord:
    """Name the chord that a triad stands for over these beats: spelling, added note and bass."""
    weights = [fsum(beat.weights[(triad.root + n) % 12] for beat in beats) for n in range(12)]
    chord = Chord(_spelled(triad, key), _quality(triad.quality, weights, suspends)).readable()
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


def _quality(triad: Quality, weights: Sequence[float], suspends: bool) -> Quality:
    """`weights` are by semitones above the root."""
    enough = _BELONGS * sorted(weights[n] for n in triad.semitones)[1]
    if not enough or triad not in _WITH:
        return triad
    may_suspend = suspends and triad is not Quality.DIMINISHED
    if may_suspend and weights[5] >= enough and weights[3] + weights[4] < _MISSING * weights[5]:
        return Quality.SEVEN_SUS4 if weights[10] >= enough else Quality.SUS4
    added = max(_WITH[triad], key=weights.__getitem__)
    return _WITH[triad][added] if weights[added] >= enough else triad
