"""Voicing chords: which of their notes are played, and how each voicing leads to the next.

Songs and overdubs share this. Every number is a cost, and a voicing of cost 0 lacks nothing.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import combinations, pairwise
from math import fsum
from typing import NamedTuple

from generators.music.chords import Chord
from generators.music.fretboard import shapes

Voices = tuple[int, ...]
"""MIDI notes that sound together, the lowest first."""

OFF_CENTRE = 0.3
"""For each semitone between the middle of a voicing and where it should lie."""

# What is lost when a voicing leaves a note out. The third and seventh say what the chord is.
_MISSING = {"1": 2.5, "5": 0.8, "9": 3.0, "11": 1.0} | dict.fromkeys(
    ("b9", "#9", "#11", "b13", "13"), 4.0
)
_MISSING_GUIDE_TONE = 6.0
_MISSING_ROOT_WHEN_ROOTLESS = -0.5
_A_VOICE_SHORT = 3.0
_MUD = 3.0  # a second below G3, a third below D3, or a minor ninth from bottom to top
_SEMITONE = 2.5  # at the top, or below Bb3
_CLUSTER = 1.5
_GAP = 0.3  # for each semitone by which two voices are more than a sixth apart
_LOW_STRINGS = 8
"""Semitones by which a guitar shape may reach under the range of its hand."""
_MOVE = 0.25  # for each semitone that a voice moves


class Hand(NamedTuple):
    """What one player can take of a chord. Pitches are MIDI notes."""

    low: int
    high: int
    centre: int
    voices: int
    widest: int = 14
    """Semitones from the lowest voice to the highest."""
    rootless: bool = False
    """The bass has the root, which frees a finger for a seventh or ninth."""
    above: bool = False
    """It plays over the melody, and not under it."""
    fretted: bool = False
    """It takes only shapes that a guitarist can hold."""


def clashes(one: int, other: int) -> bool:
    """Tell whether two MIDI notes are a minor second or a minor ninth apart."""
    return abs(one - other) in (1, 13)


def clashing_with(pitches: Iterable[int]) -> frozenset[int]:
    """Give every MIDI note that clashes with one of these."""
    return frozenset(pitch + away for pitch in pitches for away in (-13, -1, 1, 13))


@lru_cache(1024)
def stacks(chord: Chord, hand: Hand) -> list[tuple[float, Voices]]:
    """List the ways in which a hand can take a chord, each with its cost, the best first."""
    unplaced = _shapes(chord, hand) if hand.fretted else _stacks(chord, hand._replace(centre=0))
    return sorted([(cost + OFF_CENTRE * abs(mean - hand.centre), v) for cost, mean, v in unplaced])


@lru_cache(1024)
def _stacks(chord: Chord, hand: Hand) -> list[tuple[float, float, Voices]]:
    """Each with its cost wherever the centre is, and its mean pitch."""
    weights = _weights(chord, hand)
    pitches = [pitch for pitch in range(hand.low, hand.high + 1) if pitch % 12 in weights]
    return [
        (_lack(voices, weights, hand) + _awkwardness(voices), sum(voices) / size, voices)
        for size in {1, max(1, hand.voices - 1), hand.voices}
        for voices in combinations(pitches, size)
        if voices[-1] - voices[0] <= hand.widest
    ]


def _shapes(chord: Chord, hand: Hand) -> list[tuple[float, float, Voices]]:
    """The same for a guitar."""
    weights, held = _weights(chord, hand), shapes(chord)
    in_reach = [shape for shape in held if shape[0] >= hand.low - _LOW_STRINGS] or list(held)
    return [(held[s] + _lack(s, weights, hand), sum(s) / len(s), s) for s in in_reach]


def power_chords(chord: Chord, roots: range) -> list[Voices]:
    """List root, fifth and octave from each root in a range. None without a plain fifth."""
    root = chord.root.pitch_class
    if "5" not in chord.quality.degrees:
        return []
    return [(low, low + 7, low + 12) for low in roots if low % 12 == root]


def following(last: Voices, candidates: Mapping[Voices, float]) -> Voices:
    """Choose the next voicing, by its own cost and by how far the voices move from `last`."""
    if not last:
        return min(candidates, key=candidates.__getitem__)
    return min(candidates, key=lambda new: candidates[new] + _movement(last, new))


@lru_cache(4096)
def _movement(last: Voices, new: Voices) -> float:
    """The top voice, which is heard most, counts twice."""
    nearest = sum(min(abs(voice - old) for old in last) for voice in new)
    return _MOVE * (nearest + abs(new[-1] - last[-1]))


def _weights(chord: Chord, hand: Hand) -> dict[int, float]:
    """What it costs to leave out each pitch class."""
    weights = {
        tone.pitch_class: _MISSING.get(degree, _MISSING_GUIDE_TONE)
        for tone, degree in zip(chord.tones, chord.quality.degrees, strict=True)
    }
    if not {"b6", "b13", "#11"}.isdisjoint(chord.quality.degrees):  # a semitone from the fifth
        weights.pop((chord.root.pitch_class + 7) % 12, None)
    if hand.rootless and len(weights) > 3:
        weights[chord.root.pitch_class] = _MISSING_ROOT_WHEN_ROOTLESS
    elif len(weights) > hand.voices:
        weights[chord.root.pitch_class] = _MISSING["5"]
    return weights


def _lack(voices: Voices, weights: Mapping[int, float], hand: Hand) -> float:
    played = [voice % 12 for voice in voices]
    missing = fsum([weight for tone, weight in weights.items() if tone not in played])
    return missing + _A_VOICE_SHORT * max(0, hand.voices - len(voices))


@lru_cache(4096)
def _awkwardness(voices: Voices) -> float:
    cost, seconds = _MUD * (voices[-1] - voices[0] == 13), 0
    for low, high in pairwise(voices):
        gap = high - low
        seconds += gap <= 2
        cost += _MUD * ((gap <= 2 and low < 55) or (gap <= 4 and low < 50)) + _GAP * max(0, gap - 9)
        cost += _SEMITONE * (gap == 1 and (high == voices[-1] or low < 58))
    return cost + _CLUSTER * (seconds > 1 or seconds == len(voices) - 1 > 0)
