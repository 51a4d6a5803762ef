"""Chord shapes that one hand can hold on a guitar in standard tuning."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from generators.harmony.voicing import Voices
from generators.music.chords import Chord

OPEN_STRINGS = (40, 45, 50, 55, 59, 64)
_HIGHEST_POSITION = 14
_STRETCH = 3
"""Frets from the first finger to the last."""
_LAST_OPEN_POSITION = 2
"""Open strings go with frets near the nut."""
_FINGERS = 4
_STRING_SETS = (range(6), range(1, 6), range(2, 6), range(1, 5), range(3, 6), range(2, 5))
_A_FINGER, _A_FRET_OF_STRETCH, _A_STRING = 0.25, 0.3, -0.5
_INVERTED = 4.0  # a low string on another note than the bass
_LOWEST_FREE_NOTE = 52


@cache
def shapes(chord: Chord) -> dict[Voices, float]:
    """The pitches of each shape, lowest string first, and how awkward it is."""
    found: dict[Voices, float] = {}
    for strings, frets in _fingerings(chord):
        voices = tuple(OPEN_STRINGS[s] + fret for s, fret in zip(strings, frets, strict=True))
        if (fingers := _fingers(frets)) > _FINGERS or list(voices) != sorted(set(voices)):
            continue
        pressed = [fret for fret in frets if fret] or [0]
        is_inverted = voices[0] < _LOWEST_FREE_NOTE and voices[0] % 12 != chord.bass.pitch_class
        cost = (
            _A_FINGER * fingers
            + _A_FRET_OF_STRETCH * max(0, max(pressed) - min(pressed) - 1) ** 2
            + _A_STRING * len(frets)
            + _INVERTED * is_inverted
        )
        found[voices] = min(cost, found.get(voices, cost))
    return found


def _fingerings(chord: Chord) -> Iterator[tuple[range, tuple[int, ...]]]:
    for position in range(1, _HIGHEST_POSITION + 1):
        reach = [
            *[0] * (position <= _LAST_OPEN_POSITION),
            *range(position, position + _STRETCH + 1),
        ]
        frets = [
            [fret for fret in reach if (string + fret) % 12 in chord.pitch_classes]
            for string in OPEN_STRINGS
        ]
        for strings in _STRING_SETS:
            for fingering in product(*frets[strings.start : strings.stop]):
                yield strings, fingering


def _fingers(frets: tuple[int, ...]) -> int:
    """The first finger bars the lowest fret, unless that would stop an open string."""
    pressed = [fret for fret in frets if fret]
    if not pressed:
        return 0
    lowest = min(pressed)
    can_bar = 0 not in frets[frets.index(lowest) :]
    return len(pressed) - (pressed.count(lowest) - 1) * can_bar
