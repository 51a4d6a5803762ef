"""The chords that a player's left hand means."""

from __future__ import annotations

from collections.abc import Collection
from functools import lru_cache

from generators.music.chords import Chord
from generators.music.pitch import Key
from generators.music.qualities import Quality

SPREAD = 0.03
"""Seconds. The fingers of one chord come down within this time of each other."""
_OVERLAP = 0.15
"""Seconds for which a legato hand may still hold notes of the chord before."""
_QUALITIES = tuple(
    map(
        Quality.parse,
        (
            *("", "m", "7", "m7", "maj7", "sus4", "dim", "m7b5", "6", "m6", "sus2", "aug", "dim7"),
            *("7sus4", "add9", "madd9", "9", "m9", "maj9", "7b9", "7#9", "mMaj7", "6/9", "13"),
        ),
    )
)
"""The likeliest first."""
_FIFTH = 7
_RARER, _INVERTED, _CHROMATIC = 0.04, 1.0, 0.5
_NO_FIFTH, _NO_OTHER, _STRAY = 0.4, 1.2, 5.0


class LeftHand:
    """Gathers keys into chords. Times are in seconds."""

    def __init__(self) -> None:
        self.struck_at: float | None = None
        """When the first finger came down, while a chord waits to be taken."""
        self._held: set[int] = set()
        self._fresh: set[int] = set()
        self._last_finger = self._last_lifted = 0.0

    def strike(self, time: float, pitch: int) -> None:
        if self.struck_at is None:
            self.struck_at = time
        if time - self._last_finger > _OVERLAP:
            self._fresh.clear()
        self._held.add(pitch)
        self._fresh.add(pitch)
        self._last_finger = time

    def release(self, time: float, pitch: int) -> None:
        is_left_over = pitch in self._held - self._fresh
        if pitch in self._held:
            self._held.remove(pitch)
            self._last_lifted = time
        if is_left_over and self.struck_at is None and time - self._last_finger < _OVERLAP:
            self.struck_at = self._last_finger

    @property
    def has_keys(self) -> bool:
        """Whether it holds enough keys for a chord."""
        return len(self._held) > 1

    def is_moving(self, now: float, beat: float) -> bool:
        """Tell whether it is landing, or has just left a chord that it held for over a `beat`."""
        has_left = self._last_lifted - self._last_finger > beat > now - self._last_lifted
        return has_left or self.struck_at is not None

    def is_down(self, now: float) -> bool:
        """Tell whether no more fingers are to be expected."""
        return now - self._last_finger >= SPREAD

    def take(self, key: Key) -> Chord | None:
        """Name the chord that waits. One note alone is none."""
        self.struck_at = None
        fresh = self._fresh & self._held
        notes = fresh if len(fresh) > 2 else self._held
        return chord_of(notes, key) if len(notes) > 1 else None


def chord_of(pitches: Collection[int], key: Key) -> Chord:
    """Name some MIDI notes as a chord in root position. The key supplies what they leave open.

    >>> print(chord_of([50, 57], Key.parse("C")), chord_of([43, 48, 52], Key.parse("C")))
    Dm C
    """
    return _likeliest(frozenset(pitch % 12 for pitch in pitches), min(pitches) % 12, key)


@lru_cache(256)
def _likeliest(played: frozenset[int], bass: int, key: Key) -> Chord:
    def cost(choice: tuple[int, int]) -> float:
        root, rank = choice
        tones = {(root + step) % 12 for step in _QUALITIES[rank].semitones}
        total = _RARER * rank + _STRAY * len(played - tones)
        for tone in tones - played:
            total += _NO_FIFTH if tone == (root + _FIFTH) % 12 else _NO_OTHER
            total += 0 if tone in key.pitch_classes else _CHROMATIC
        return total if root == bass else total + _INVERTED

    choices = ((root, rank) for root in sorted(played) for rank in range(len(_QUALITIES)))
    root, rank = min(choices, key=cost)
    return Chord(key.spell(root).name, _QUALITIES[rank]).readable()
