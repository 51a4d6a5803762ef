"""Voicing chords: which of their notes are played, and how each voicing leads to the next.

The band of a song and the musician of an overdub differ in what they can reach and what they
mind, so each weighs its own candidates with the measures here.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations
from math import fsum

from generators.harmony.search import cheapest
from generators.music.chords import Chord

Voices = tuple[int, ...]
"""MIDI notes that sound together, the lowest first."""


def clashes(one: int, other: int) -> bool:
    """Tell whether two MIDI notes are a minor second or a minor ninth apart."""
    return abs(one - other) in (1, 13)


def stacks(pitches: Sequence[int], sizes: Iterable[int], widest: int) -> Iterator[Voices]:
    """List the ways to take so many of the pitches, spanning at most `widest` semitones."""
    for size in sizes:
        yield from (v for v in combinations(pitches, size) if v[-1] - v[0] <= widest)


def tone_weights(chord: Chord, by_degree: Mapping[str, float], other: float) -> dict[int, float]:
    """Weigh each pitch class of a chord by its degree ("1", "b7"), or else as `other`."""
    return {
        tone.pitch_class: by_degree.get(degree, other)
        for tone, degree in zip(chord.tones, chord.quality.degrees, strict=True)
    }


def left_out(voices: Voices, weights: Mapping[int, float]) -> float:
    """Add up the weights of the pitch classes that a voicing does not play."""
    played = {voice % 12 for voice in voices}
    return fsum(weight for tone, weight in weights.items() if tone not in played)


@lru_cache(4096)
def movement(last: Voices, new: Voices) -> int:
    """Count the semitones that the voices move. The top one, heard most, counts twice."""
    if not last or not new:
        return 0
    return abs(new[-1] - last[-1]) + sum(min(abs(voice - old) for old in last) for voice in new)


def smoothest(candidates: Sequence[Mapping[Voices, float]], a_semitone: float) -> list[Voices]:
    """Choose a voicing for each chord, given each one's own cost and the cost of `movement`."""
    return cheapest(candidates, lambda _step, _before, last, new: a_semitone * movement(last, new))
