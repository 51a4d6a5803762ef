"""Finding the part of an instrument's range that the demo leaves free."""

from math import fsum
from typing import NamedTuple

from generators.overdub.demo import Demo

_REACH = 5
"""Semitones either side of its centre in which a part does most of its playing."""
_MELODY_WEIGHT = 1.2  # against 1 for all the notes together: the tune must not be covered
_OFF_MIDDLE = 0.015  # for each semitone from the middle of the range, where it sounds best


class Compass(NamedTuple):
    """A range of MIDI notes, and the note around which a part plays."""

    low: int
    high: int
    centre: int

    def around(self, reach: int) -> range:
        return range(max(self.low, self.centre - reach), min(self.high, self.centre + reach) + 1)

    def folded(self, pitch: int) -> int:
        """Return the same note in the nearest octave that is in range."""
        while pitch > self.high:
            pitch -= 12
        while pitch < self.low:
            pitch += 12
        return pitch


def free_register(demo: Demo, low: int, high: int) -> Compass:
    """Centre a range of MIDI notes where the demo spends the least time."""
    busy = [0.0] * 128
    for weight, notes in ((1, demo.pitched), (_MELODY_WEIGHT, demo.melody)):
        total = sum(note.end - note.start for note in notes) or 1
        for note in notes:
            busy[note.pitch] += weight * (note.end - note.start) / total

    def crowding(centre: int) -> float:
        near = fsum(busy[centre - _REACH : centre + _REACH + 1])
        return near + _OFF_MIDDLE * abs(centre - (low + high) / 2)

    margin = min(_REACH + 1, (high - low) // 2)
    return Compass(low, high, min(range(low + margin, high - margin + 1), key=crowding))
