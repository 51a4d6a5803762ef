"""Chord shapes that one hand can hold on a guitar in standard tuning."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from math import fsum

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

Fingering = tuple[int | None, ...]
"""A fret for each string from the lowest: 0 is open, and None is not played."""
_STRUMMED = (range(6), range(1, 6), range(2, 6), range(1, 5), range(3), range(1, 4), (0, 2, 3, 4))
_LEFT_OUT = {"1": 3.0, "5": 0.4, "9": 0.9, "b9": 4.0, "#9": 4.0}
"""What it costs to do without a note. Any other is needed to tell the chord."""
_NEEDED = 8.0


@cache
def shapes(chord: Chord) -> dict[tuple[int, ...], float]:
    """The pitches of each shape, lowest string first, and how awkward it is."""
    found: dict[tuple[int, ...], float] = {}
    for strings, frets in _fingerings(chord, _STRING_SETS):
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


@cache
def fingering(chord: Chord) -> Fingering:
    """Find the shape that a songbook would print: low on the neck, over the chord's bass note.

    >>> fingering(Chord.parse("C"))
    (None, 3, 2, 0, 1, 0)
    """
    found: list[tuple[float, Fingering]] = []
    for strings, frets in _fingerings(chord, _STRUMMED):
        if (fingers := _fingers(frets)) <= _FINGERS:
            held = dict(zip(strings, frets, strict=True))
            found.append((_effort(chord, held, fingers), tuple(map(held.get, range(6)))))
    return min(found, key=lambda shape: shape[0])[1]


def _effort(chord: Chord, held: dict[int, int], fingers: int) -> float:
    notes = [OPEN_STRINGS[string] + fret for string, fret in held.items()]
    frets, degrees = list(held.values()), chord.quality.degrees
    pressed = [fret for fret in frets if fret] or [0]
    span, is_open = max(pressed) - min(pressed), 0 in frets
    sounding = {note % 12 for note in notes}
    missing = [
        _LEFT_OUT.get(degree, _NEEDED) if len(degrees) > 3 and degree != degrees[-1] else _NEEDED
        for degree, tone in zip(degrees, chord.tones, strict=True)
        if tone.pitch_class not in sounding
    ]
    ones = [place for place, fret in enumerate(frets) if fret == 1] or [0]
    fingers_cross = 0 in frets[ones[0] : ones[-1]] or frets[0] - 2 >= frets[1] > 0
    damps_a_string = (5 not in held and len(degrees) > 2) or (0 in held and 1 not in held)
    return (
        fsum(missing)
        + 2 * _NEEDED * (min(notes) % 12 != chord.bass.pitch_class)
        + 0.4 * max(pressed)
        + 0.3 * fingers
        + 2.5 * max(0, span - 2)
        + 0.6 * abs(len(notes) - (3 if len(degrees) == 2 else 6))
        + 1.5 * (len(notes) == 3 <= len(degrees))  # too thin to strum
        + 1.0 * damps_a_string
        + 2.0 * (is_open and span > 1 and frets[0] == min(pressed))  # the first finger reaches over
        + 2.0 * (is_open and fingers_cross)
        + 1.5 * (is_open and max(pressed) > 3)
        + 1.5 * (not is_open and frets[0] - min(pressed) > 1)  # a barre behind the bass note
    )


def _fingerings(
    chord: Chord, string_sets: Sequence[Sequence[int]]
) -> Iterator[tuple[Sequence[int], tuple[int, ...]]]:
    for position in range(1, _HIGHEST_POSITION + 1):
        reach = list(range(position, position + _STRETCH + 1))
        if position <= _LAST_OPEN_POSITION:
            reach.insert(0, 0)
        frets = [
            [fret for fret in reach if (string + fret) % 12 in chord.pitch_classes]
            for string in OPEN_STRINGS
        ]
        for strings in string_sets:
            for shape in product(*(frets[string] for string in strings)):
                yield strings, shape


def _fingers(frets: tuple[int, ...]) -> int:
    """The first finger bars the lowest fret, unless that would stop an open string."""
    pressed = [fret for fret in frets if fret]
    if not pressed:
        return 0
    lowest = min(pressed)
    can_bar = 0 not in frets[frets.index(lowest) :]
    return len(pressed) - (pressed.count(lowest) - 1) * can_bar
